#include "nodes/face/eye_finder.hpp"

#include "nodes/assets/assets.hpp"
#include "nodes/external/onnx_model.hpp"
#include "nodes/image/image.hpp"
#include "nodes/vision/module.hpp"
#include "nodes/vision/mtcnn.hpp"

namespace morphflow {

void EyeFinder::depend(Dependencies& dependencies) const {
  if (detector_ == "landmarks") {
    dependencies.reads.files.insert("landmarks");
  } else {
    dependencies.facts[detector_] = model_fingerprint(detector_);
  }
  if (detector_ == "yunet") {
    dependencies.facts["ONNX Runtime"] = OnnxModel::runtime_version();
  }
}

void EyeFinder::check() const {
  if (smallest_face_ > 0 && smallest_face_ < Mtcnn::window) {
    throw InputError("MTCNN sees no face under {} pixels", Mtcnn::window).at("smallest_face");
  }
  if (detector_ != "landmarks") {
    return;
  }
  expect_unmoved(in_, "detector");
  if (!in_.rows->empty() && std::ranges::none_of(*in_.rows, [](const RowPtr& row) { return has_landmarks(*row); })) {
    throw InputError("the manifest has no `landmarks` column").at("detector");
  }
}

void EyeFinder::prepare() {
  if (detector_ == "yunet") {
    network_ = vision().yunet(read_model("yunet").front());
  } else if (detector_ == "mtcnn") {
    network_ = vision().mtcnn(read_model("mtcnn"), smallest_face_);
  }
}

Tensor EyeFinder::find_eyes(const Sample& sample) const {
  const cv::Mat photo = as_mat(sample[in_]);
  const Eyes eyes = network_ ? network_->find_eyes(photo) : eyes_of(landmarks_of(*sample.row));
  if (std::ranges::none_of(eyes,
                           [&](cv::Point2d eye) { return cv::Rect2d({}, cv::Size2d(photo.size())).contains(eye); })) {
    throw BadRow("its eyes lie outside the photo");
  }
  Tensor tensor = Tensor::of<float>({2, 2});
  std::ranges::transform(std::array{eyes[0].x, eyes[0].y, eyes[1].x, eyes[1].y}, tensor.values<float>().begin(),
                         [](double coordinate) { return static_cast<float>(coordinate); });
  return tensor;
}

}  // namespace morphflow
