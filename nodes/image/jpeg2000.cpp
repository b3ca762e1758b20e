#include "nodes/image/jpeg2000.hpp"

#include <algorithm>
#include <bit>

#include <opencv2/imgproc.hpp>
#include <openjpeg.h>

#include "nodes/image/decode.hpp"
#include "nodes/image/image.hpp"

namespace morphflow {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view codestream_start = "\xFF\x4F\xFF\x51";
constexpr std::string_view jp2_start = "\0\0\0\x0CjP  "sv;

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

struct Memory {
  std::string_view bytes;
  std::size_t position = 0;
};

Owned<opj_stream_t> stream_over(Memory& memory) {
  Owned<opj_stream_t> stream(opj_stream_default_create(OPJ_TRUE), opj_stream_destroy);
  opj_stream_set_user_data(stream.get(), &memory, nullptr);
  opj_stream_set_user_data_length(stream.get(), memory.bytes.size());
  opj_stream_set_read_function(stream.get(), [](void* buffer, OPJ_SIZE_T size, void* data) {
    auto& [bytes, position] = *static_cast<Memory*>(data);
    if (position >= bytes.size()) {
      return static_cast<OPJ_SIZE_T>(-1);
    }
    const std::size_t count = bytes.copy(static_cast<char*>(buffer), size, position);
    position += count;
    return count;
  });
  opj_stream_set_skip_function(stream.get(), [](OPJ_OFF_T count, void* data) {
    static_cast<Memory*>(data)->position += count;
    return count;
  });
  opj_stream_set_seek_function(stream.get(), [](OPJ_OFF_T position, void* data) {
    static_cast<Memory*>(data)->position = position;
    return OPJ_TRUE;
  });
  return stream;
}

cv::Mat plane_of(const opj_image_comp_t& component, cv::Size size) {
  const cv::Mat samples(static_cast<int>(component.h), static_cast<int>(component.w), CV_32S, component.data);
  const double levels = std::exp2(component.prec);
  const double scale = 255 / (levels - 1);
  cv::Mat plane;
  samples.convertTo(plane, CV_8U, scale, component.sgnd != 0 ? scale * levels / 2 : 0);
  cv::resize(plane, plane, size);
  return plane;
}

Tensor to_rgb(const opj_image_t& picture) {
  const std::span components(picture.comps, picture.numcomps);
  const cv::Size size(static_cast<int>(components[0].w), static_cast<int>(components[0].h));
  const bool is_grey = components.size() < 3;
  const bool is_ycc = !is_grey && picture.color_space == OPJ_CLRSPC_SYCC;
  if (picture.color_space == OPJ_CLRSPC_CMYK || picture.color_space == OPJ_CLRSPC_EYCC) {
    throw BadRow("this JPEG 2000 file is not in grey, RGB or YCC");
  }
  std::vector<cv::Mat> planes;
  for (const std::size_t index : is_ycc ? std::array{0, 2, 1} : std::array{0, 1, 2}) {
    planes.push_back(plane_of(components[is_grey ? 0 : index], size));
  }
  Tensor image = blank_image(size, 3);
  cv::merge(planes, as_mat(image));
  if (is_ycc) {
    cv::cvtColor(as_mat(image), as_mat(image), cv::COLOR_YCrCb2RGB);
  }
  return image;
}

Owned<opj_image_t> components_of(const cv::Mat& pixels) {
  const auto width = static_cast<OPJ_UINT32>(pixels.cols);
  const auto height = static_cast<OPJ_UINT32>(pixels.rows);
  opj_image_cmptparm_t shape{};
  shape.dx = shape.dy = 1;
  shape.w = width;
  shape.h = height;
  shape.prec = 8;
  std::vector shapes(pixels.channels(), shape);
  Owned<opj_image_t> picture(
      opj_image_create(pixels.channels(), shapes.data(), pixels.channels() == 1 ? OPJ_CLRSPC_GRAY : OPJ_CLRSPC_SRGB),
      opj_image_destroy);
  if (!picture) {
    throw std::bad_alloc();
  }
  picture->x1 = width;
  picture->y1 = height;
  for (int channel = 0; channel < pixels.channels(); ++channel) {
    cv::Mat plane;
    cv::extractChannel(pixels, plane, channel);
    plane.convertTo(cv::Mat(pixels.size(), CV_32S, picture->comps[channel].data), CV_32S);
  }
  return picture;
}

opj_cparameters_t parameters_for(const cv::Mat& pixels, Jpeg2000Aim aim) {
  opj_cparameters_t parameters;
  opj_set_default_encoder_parameters(&parameters);
  parameters.irreversible = 1;
  parameters.tcp_mct = pixels.channels() == 3 ? 1 : 0;
  parameters.numresolution =
      std::min<int>(parameters.numresolution, std::bit_width<unsigned>(std::min(pixels.rows, pixels.cols)));
  parameters.tcp_numlayers = 1;
  if (aim.bytes > 0) {
    parameters.cp_disto_alloc = 1;
    parameters.tcp_rates[0] = static_cast<float>(pixels.total() * pixels.channels()) / static_cast<float>(aim.bytes);
  } else {
    parameters.cp_fixed_quality = 1;
    parameters.tcp_distoratio[0] = static_cast<float>(aim.psnr);
  }
  return parameters;
}

}  // namespace

Tensor encode_jpeg2000(const Tensor& image, Jpeg2000Aim aim) {
  const Owned<opj_image_t> picture = components_of(as_mat(image));
  opj_cparameters_t parameters = parameters_for(as_mat(image), aim);
  std::vector<std::uint8_t> bytes;
  const Owned<opj_stream_t> stream(opj_stream_default_create(OPJ_FALSE), opj_stream_destroy);
  opj_stream_set_user_data(stream.get(), &bytes, nullptr);
  opj_stream_set_write_function(stream.get(), [](void* buffer, OPJ_SIZE_T size, void* data) {
    std::copy_n(static_cast<std::uint8_t*>(buffer), size,
                std::back_inserter(*static_cast<std::vector<std::uint8_t>*>(data)));
    return size;
  });
  const Owned<opj_codec_t> codec(opj_create_compress(OPJ_CODEC_J2K), opj_destroy_codec);
  if (opj_setup_encoder(codec.get(), &parameters, picture.get()) == OPJ_FALSE ||
      opj_start_compress(codec.get(), picture.get(), stream.get()) == OPJ_FALSE ||
      opj_encode(codec.get(), stream.get()) == OPJ_FALSE || opj_end_compress(codec.get(), stream.get()) == OPJ_FALSE) {
    throw RunError("it cannot be encoded as JPEG 2000");
  }
  return Tensor::from(bytes);
}

bool is_jpeg2000(std::string_view bytes) { return bytes.starts_with(jp2_start) || bytes.starts_with(codestream_start); }

Tensor decode_jpeg2000(std::string_view bytes) {
  Memory memory{.bytes = bytes};
  const Owned<opj_stream_t> stream = stream_over(memory);
  const Owned<opj_codec_t> codec(opj_create_decompress(bytes.starts_with(jp2_start) ? OPJ_CODEC_JP2 : OPJ_CODEC_J2K),
                                 opj_destroy_codec);
  opj_dparameters_t parameters;
  opj_set_default_decoder_parameters(&parameters);
  const auto check = [](OPJ_BOOL succeeded) {
    if (succeeded == OPJ_FALSE) {
      throw BadRow("the JPEG 2000 file is damaged or cut short");
    }
  };
  check(opj_setup_decoder(codec.get(), &parameters));
  check(opj_decoder_set_strict_mode(codec.get(), OPJ_TRUE));
  opj_image_t* header = nullptr;
  const OPJ_BOOL has_header = opj_read_header(stream.get(), codec.get(), &header);
  const Owned<opj_image_t> picture(header, opj_image_destroy);
  check(has_header);
  check_photo_size(picture->x1 - picture->x0, picture->y1 - picture->y0);
  check(opj_decode(codec.get(), stream.get(), picture.get()));
  check(opj_end_decompress(codec.get(), stream.get()));
  return to_rgb(*picture);
}

std::string jpeg2000_version() { return fmt::format("OpenJPEG {}", opj_version()); }

}  // namespace morphflow
