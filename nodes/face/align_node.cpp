#include <opencv2/core/base.hpp>

#include "nodes/face/eye_finder.hpp"
#include "nodes/face/landmarks.hpp"
#include "nodes/image/image.hpp"
#include "nodes/image/resample.hpp"
#include "nodes/kinds.hpp"

namespace morphflow {
namespace {

// 68 and 60 pixels in a face of 160 x 160.
constexpr double usual_eye_distance = 0.425;
constexpr double usual_eye_row = 0.375;

class Align final : public EyeFinder {
 public:
  static void declare(Declaration<Align>& node) {
    node.describe(
        "Crops the face, turned and scaled so that its eyes are level and at fixed places. What lies outside the photo "
        "is mirrored in.",
        "faces: {type: align, in: corpus, detector: yunet, size: [160, 160]}");
    node.input("in", &Align::in_, {kinds::image}, "Photos.");
    node.input("eyes", &Align::eyes_, {kinds::eyes}, "Eyes from `find_eyes`, in place of a detector.").optional();
    declare_detector(node);
    node.param("size", &Align::size_, "Of the face, in pixels.").between(8, 4096).or_default(Integers{160, 160});
    node.param("eye_distance", &Align::eye_distance_, "In pixels; 0 is 42.5 % of the width.")
        .between(0, 4096)
        .or_default(0);
    node.param("eye_row", &Align::eye_row_, "In pixels from the top; 0 is 37.5 % of the height.")
        .between(0, 4096)
        .or_default(0);
  }

  void depend(Dependencies& dependencies) const override {
    if (!eyes_.connected) {
      EyeFinder::depend(dependencies);
    }
  }

  void check() const override {
    if (eye_distance_ >= size_[0] || eye_row_ >= size_[1]) {
      throw InputError("the eyes would lie outside a face of {} x {}", size_[0], size_[1]).at("size");
    }
    if (!eyes_.connected) {
      EyeFinder::check();
    } else if (eyes_.layout.marks.contains(moved_mark) != in_.layout.marks.contains(moved_mark)) {
      throw InputError("these eyes were found in pictures of another geometry").at("eyes");
    }
  }

  void prepare() override {
    if (!eyes_.connected) {
      EyeFinder::prepare();
    }
  }

  [[nodiscard]] Layout layout() const override {
    Layout layout = image_layout(size_[1], size_[0], in_.layout.shape[2]);
    layout.marks = {moved_mark};
    return layout;
  }

  [[nodiscard]] Tensor map(const Sample& sample) const override {
    const Eyes found = eyes_in(eyes_.connected ? sample[eyes_] : find_eyes(sample));
    const cv::Mat photo = as_mat(sample[in_]);
    Tensor face = blank_image({size_[0], size_[1]}, photo.channels());
    warp_similar(photo, similarity(placed_eyes(), found), cv::BORDER_REFLECT, as_mat(face));
    return face;
  }

 private:
  [[nodiscard]] Eyes placed_eyes() const {
    const double distance = eye_distance_ > 0 ? eye_distance_ : usual_eye_distance * size_[0];
    const double row = eye_row_ > 0 ? eye_row_ : usual_eye_row * size_[1];
    return {{{(size_[0] - distance) / 2, row}, {(size_[0] + distance) / 2, row}}};
  }

  Input eyes_;
  Size size_{};
  int eye_distance_ = 0;
  int eye_row_ = 0;
};

const Registration<Align> registration("align");

}  // namespace
}  // namespace morphflow
