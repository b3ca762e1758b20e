#include "nodes/image/decode.hpp"

#include <gmock/gmock.h>
#include <opencv2/imgproc.hpp>

#include "engine/data/random.hpp"
#include "nodes/image/image.hpp"
#include "nodes/image/jpeg.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/scratch.hpp"

namespace morphflow::test {
namespace {

using testing::HasSubstr;

std::filesystem::path pictures() { return source_folder() / "tests/reference/pictures"; }
std::string picture(const std::filesystem::path& name) { return read_file(pictures() / name, RowFile::max_bytes); }
std::string refusal(std::string_view bytes) {
  return error_of<BadRow>([&] { decode_photo(bytes); });
}

std::string noisy_jpeg() {
  cv::Mat3b noise(400, 400);
  cv::RNG(1).fill(noise, cv::RNG::UNIFORM, 0, 255);
  cv::GaussianBlur(noise, noise, {}, 1);
  const Tensor file = encode_jpeg(to_tensor(noise), 92);
  return std::string(file.bytes());
}

TEST(Decode, EveryFormOfTheTestCardComesOutTheSame) {
  const Tensor card = decode_photo(picture("rgb.png"));
  ASSERT_EQ(card.shape(), (Shape{32, 48, 3}));
  ASSERT_EQ(as_mat(card).at<cv::Vec3b>(0, 0), cv::Vec3b(200, 40, 40));
  cv::Mat grey;
  cv::cvtColor(as_mat(card), grey, cv::COLOR_RGB2GRAY);
  cv::cvtColor(grey, grey, cv::COLOR_GRAY2RGB);
  int forms = 0;
  for (const auto& file : std::filesystem::directory_iterator(pictures())) {
    const Tensor decoded = decode_photo(picture(file.path()));
    ASSERT_EQ(decoded.shape(), card.shape()) << file;
    const bool is_grey = file.path().stem().string().starts_with("grey");
    EXPECT_LE(cv::norm(as_mat(decoded), is_grey ? grey : as_mat(card), cv::NORM_INF), 4) << file;
    ++forms;
  }
  EXPECT_EQ(forms, 24);
}

TEST(Decode, AJpegThatLostDataIsRefused) {
  const std::string whole = noisy_jpeg();
  EXPECT_THAT(refusal(whole.substr(0, whole.size() / 2)), HasSubstr("cut short"));
  for (std::size_t place = 1000; place + 4096 < whole.size(); place += 5000) {
    EXPECT_THAT(refusal(std::string(whole).erase(place, 4096)), HasSubstr("damaged")) << place;
    EXPECT_THAT(refusal(std::string(whole).replace(place, 4096, 4096, '\0')), HasSubstr("damaged")) << place;
  }
}

TEST(Decode, HarmlessOdditiesOfAJpegAreAccepted) {
  const std::string whole = noisy_jpeg();
  EXPECT_EQ(decode_photo(whole + "what a phone appends"), decode_photo(whole));
  EXPECT_EQ(decode_photo(std::string(whole).insert(20, "gap")), decode_photo(whole));
}

TEST(Decode, OtherFormatsThatAreCutShortAreRefused) {
  for (const char* name : {"rgb.png", "rgb.jp2", "rgb.j2k", "rgb.bmp", "rgb.webp"}) {
    EXPECT_THAT(refusal(picture(name).substr(0, picture(name).size() * 2 / 3)), HasSubstr("damaged")) << name;
  }
  EXPECT_THAT(refusal("<html>Not found</html>"), HasSubstr("known format"));
}

TEST(Decode, AHeaderThatClaimsTooManyPixelsIsRefused) {
  std::string jpeg = noisy_jpeg();
  jpeg.replace(jpeg.find("\xFF\xC0") + 5, 4, "\xEE\xEE\xEE\xEE");
  EXPECT_THAT(refusal(jpeg), HasSubstr("past the limit"));
  std::string bmp = picture("rgb.bmp");
  bmp[19] = bmp[23] = '\x40';
  EXPECT_THAT(refusal(bmp), HasSubstr("past the limit"));
}

TEST(Decode, AnyDamageGivesAPictureOrABadRow) {
  Random random(Digest::of("damage"));
  int refused = 0;
  for (const char* name : {"exif6.jpg", "cmyk.jpg", "progressive.jpg", "rgb.jp2", "grey16.jp2"}) {
    for (int trial = 0; trial < 200; ++trial) {
      std::string bytes = picture(name);
      char& victim = bytes[random.below(bytes.size())];
      victim = static_cast<char>(victim ^ (1 << random.below(8)));
      refused += refusal(bytes).starts_with("(nothing") ? 0 : 1;
    }
  }
  EXPECT_GT(refused, 100);
}

}  // namespace
}  // namespace morphflow::test
