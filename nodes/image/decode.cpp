#include "nodes/image/decode.hpp"

#include <opencv2/imgproc.hpp>

#include "nodes/image/image.hpp"
#include "nodes/image/jpeg.hpp"
#include "nodes/image/jpeg2000.hpp"
#include "nodes/vision/module.hpp"

namespace morphflow {
namespace {

// OpenCV cannot be asked for a picture's size, but it allocates the picture before it decodes it. It falls back on its
// default allocator if another one throws, so the guard has to be the default, and acts only on a thread that decodes.
class SizeGuard final : public cv::MatAllocator {
 public:
  // Arms the guard on this thread while it lives.
  struct Scope {
    Scope() { is_decoding = true; }
    ~Scope() { is_decoding = false; }
  };

  SizeGuard() { cv::Mat::setDefaultAllocator(this); }

  cv::UMatData* allocate(int dimensions, const int* sizes, int type, void* data, std::size_t* steps,
                         cv::AccessFlag flags, cv::UMatUsageFlags usage) const override {
    if (is_decoding) {
      check_photo_size(sizes[1], sizes[0]);
    }
    return cv::Mat::getStdAllocator()->allocate(dimensions, sizes, type, data, steps, flags, usage);
  }
  bool allocate(cv::UMatData* data, cv::AccessFlag flags, cv::UMatUsageFlags usage) const override {
    return cv::Mat::getStdAllocator()->allocate(data, flags, usage);
  }
  void deallocate(cv::UMatData* data) const override { cv::Mat::getStdAllocator()->deallocate(data); }

 private:
  static inline thread_local bool is_decoding = false;
};

SizeGuard size_guard;

Tensor decode_with_opencv(std::string_view bytes) {
  cv::Mat picture;
  try {
    const SizeGuard::Scope guarded;
    picture = vision().decode(bytes);
    if (picture.empty()) {
      throw BadRow("the file is damaged, or is not a picture in a known format");
    }
  } catch (const cv::Exception& error) {
    if (error.code == cv::Error::StsNoMem) {
      throw;
    }
    // OpenCV has a higher limit of its own, which it checks first.
    if (error.err.contains("CV_IO_MAX_IMAGE")) {
      throw BadRow("its size is past the limit of {} million pixels", max_photo_pixels / 1'000'000);
    }
    throw BadRow("the file cannot be decoded: {}", error.err);
  }
  Tensor image = blank_image(picture.size(), 3);
  cv::cvtColor(picture, as_mat(image), cv::COLOR_BGR2RGB);
  return image;
}

}  // namespace

Tensor decode_photo(std::string_view bytes) {
  if (is_jpeg(bytes)) {
    return decode_jpeg(bytes);
  }
  return is_jpeg2000(bytes) ? decode_jpeg2000(bytes) : decode_with_opencv(bytes);
}

void check_photo_size(std::size_t width, std::size_t height) {
  if (width * height > max_photo_pixels) {
    throw BadRow("{} x {} pixels is past the limit of {} million", width, height, max_photo_pixels / 1'000'000);
  }
}

std::string decoder_versions() {
  return fmt::format("{}, {}, OpenCV {}", jpeg_version(), jpeg2000_version(), CV_VERSION);
}

}  // namespace morphflow
