#include "nodes/image/jpeg.hpp"

#include <array>
#include <csetjmp>
#include <cstdio>
#include <numeric>

// clang-format off: jerror.h needs jpeglib.h first
#include <jpeglib.h>
#include <jerror.h>
// clang-format on
#include <libexif/exif-data.h>
#include <opencv2/imgproc.hpp>

#include "nodes/image/decode.hpp"
#include "nodes/image/image.hpp"
#include "nodes/vision/module.hpp"

namespace morphflow {
namespace {

constexpr int exif_marker = JPEG_APP0 + 1;

// libjpeg, made to stop at the warnings that mean lost data. Left alone it fills the gap with grey and goes on.
class Decompressor {
 public:
  explicit Decompressor(std::string_view bytes) {
    info_.err = jpeg_std_error(&errors_);
    info_.client_data = this;
    errors_.error_exit = stop;
    errors_.emit_message = hear;
    call([&] {
      jpeg_create_decompress(&info_);
      jpeg_mem_src(&info_, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
      jpeg_save_markers(&info_, exif_marker, 0xFFFF);
    });
  }
  Decompressor(const Decompressor&) = delete;
  Decompressor& operator=(const Decompressor&) = delete;
  ~Decompressor() { jpeg_destroy_decompress(&info_); }

  const jpeg_decompress_struct& read_header() {
    call([&] { jpeg_read_header(&info_, TRUE); });
    return info_;
  }

  void read_pixels(J_COLOR_SPACE space, cv::Mat pixels) {
    std::vector<JSAMPROW> rows(pixels.rows);
    for (int y = 0; y < pixels.rows; ++y) {
      rows[y] = pixels.ptr(y);
    }
    info_.out_color_space = space;
    in_pixels_ = true;
    call([&] {
      jpeg_start_decompress(&info_);
      while (info_.output_scanline < info_.output_height) {
        jpeg_read_scanlines(&info_, &rows[info_.output_scanline], info_.output_height - info_.output_scanline);
      }
      jpeg_finish_decompress(&info_);
    });
  }

 private:
  // The library reports errors by a long jump, so `body` may hold nothing that has a destructor.
  template <class Body>
  void call(const Body& body) {
    if (setjmp(escape_) != 0) {  // NOLINT(modernize-avoid-setjmp-longjmp)
      if (errors_.msg_code == JERR_OUT_OF_MEMORY) {
        throw std::bad_alloc();
      }
      std::array<char, JMSG_LENGTH_MAX> message{};
      errors_.format_message(reinterpret_cast<j_common_ptr>(&info_), message.data());
      throw BadRow("the JPEG file is damaged or cut short ({})", message.data());
    }
    body();
  }

  [[noreturn]] static void stop(j_common_ptr info) {
    std::longjmp(static_cast<Decompressor*>(info->client_data)->escape_, 1);  // NOLINT(modernize-avoid-setjmp-longjmp)
  }

  static void hear(j_common_ptr info, int level) {
    const int code = info->err->msg_code;
    // Cameras and editors do write these, and the picture is whole.
    const bool is_harmless =
        code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM || code == JWRN_NOT_SEQUENTIAL ||
        (code == JWRN_EXTRANEOUS_DATA && !static_cast<Decompressor*>(info->client_data)->in_pixels_);
    if (level < 0 && !is_harmless) {
      stop(info);
    }
  }

  jpeg_decompress_struct info_{};
  jpeg_error_mgr errors_{};
  std::jmp_buf escape_{};
  bool in_pixels_ = false;
};

int orientation_of(const jpeg_decompress_struct& header) {
  for (jpeg_saved_marker_ptr marker = header.marker_list; marker != nullptr; marker = marker->next) {
    const std::unique_ptr<ExifData, void (*)(ExifData*)> exif(
        exif_data_new_from_data(marker->data, marker->data_length), exif_data_unref);
    const ExifEntry* entry = exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
    if (entry != nullptr && entry->format == EXIF_FORMAT_SHORT && entry->size >= 2) {
      return exif_get_short(entry->data, exif_data_get_byte_order(exif.get()));
    }
  }
  return 1;
}

// EXIF orientations 5 to 8 are 1 to 4 after a transposition.
Tensor upright(const Tensor& image, int orientation) {
  if (orientation < 2 || orientation > 8) {
    return image;
  }
  cv::Mat turned = orientation > 4 ? cv::Mat(as_mat(image).t()) : as_mat(image);
  if (const int mirror = (orientation - 1) % 4; mirror > 0) {
    constexpr std::array flip_codes{1, -1, 0};
    cv::flip(turned, turned, flip_codes.at(mirror - 1));
  }
  return to_tensor(turned);
}

// Photoshop, whose marker says so, stores inks inverted.
void inks_to_rgb(const cv::Mat& inks, bool are_inverted, const cv::Mat& rgb) {
  std::vector<cv::Mat> planes;
  cv::split(are_inverted ? inks : cv::Mat(~inks), planes);
  for (int channel = 0; channel < 3; ++channel) {
    cv::multiply(planes[channel], planes[3], planes[channel], 1.0 / 255);
  }
  cv::merge(planes.data(), 3, rgb);
}

}  // namespace

Tensor decode_jpeg(std::string_view bytes) {
  Decompressor jpeg(bytes);
  const jpeg_decompress_struct& header = jpeg.read_header();
  check_photo_size(header.image_width, header.image_height);
  const int orientation = orientation_of(header);
  const cv::Size size(static_cast<int>(header.image_width), static_cast<int>(header.image_height));
  const Tensor image = blank_image(size, 3);
  if (header.num_components == 4) {
    const cv::Mat inks(size, CV_8UC4);
    jpeg.read_pixels(JCS_CMYK, inks);
    inks_to_rgb(inks, header.saw_Adobe_marker != 0, as_mat(image));
  } else {
    jpeg.read_pixels(JCS_RGB, as_mat(image));
  }
  return upright(image, orientation);
}

JpegTraits jpeg_traits(std::string_view bytes) {
  Decompressor jpeg(bytes);
  const jpeg_decompress_struct& header = jpeg.read_header();
  JpegTraits traits{.components = header.num_components,
                    .subsampling = header.max_h_samp_factor * header.max_v_samp_factor,
                    .is_progressive = header.progressive_mode != 0,
                    .has_exif = header.marker_list != nullptr};
  for (std::size_t i = 0; i < traits.table_sums.size(); ++i) {
    if (const JQUANT_TBL* table = header.quant_tbl_ptrs[i]) {
      traits.table_sums.at(i) = std::reduce(std::begin(table->quantval), std::end(table->quantval), 0);
    }
  }
  return traits;
}

Tensor encode_jpeg(const Tensor& image, int quality) {
  cv::Mat colour;
  cv::cvtColor(as_mat(image), colour, image.shape()[2] == 1 ? cv::COLOR_GRAY2BGR : cv::COLOR_RGB2BGR);
  return Tensor::from(std::vector<std::uint8_t>(std::from_range, vision().jpeg(colour, quality)));
}

Tensor encode_jpeg_within(const Tensor& image, int quality, std::size_t max_bytes) {
  if (Tensor file = encode_jpeg(image, quality); max_bytes == 0 || file.size() <= max_bytes) {
    return file;
  }
  const auto qualities = std::views::iota(2, std::max(quality, 2));
  const auto fits = [&](int tried) { return encode_jpeg(image, tried).size() <= max_bytes; };
  return encode_jpeg(image, 1 + static_cast<int>(std::ranges::partition_point(qualities, fits) - qualities.begin()));
}

std::string jpeg_version() {
  constexpr int version = LIBJPEG_TURBO_VERSION_NUMBER;
  return fmt::format("libjpeg-turbo {}.{}.{}", version / 1'000'000, version / 1000 % 1000, version % 1000);
}

}  // namespace morphflow
