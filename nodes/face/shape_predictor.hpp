#pragma once

#include <memory>
#include <string>

#include <opencv2/core/mat.hpp>

#include "nodes/face/landmarks.hpp"

namespace dlib {
class shape_predictor;  // NOLINT(readability-identifier-naming)
}

namespace morphflow {

// dlib's regression trees (Kazemi and Sullivan, 2014), for iBUG's 68 landmarks. It is thread-safe.
class ShapePredictor {
 public:
  // Throws InputError if these are not the bytes of such a model.
  explicit ShapePredictor(std::string_view model);

  // It looks at the face upright and at one size, so neither a tilted head nor a large photo matters.
  [[nodiscard]] Landmarks find(const cv::Mat& photo, const Eyes& eyes) const;

  static std::string version();

 private:
  std::shared_ptr<dlib::shape_predictor> trees_;
};

}  // namespace morphflow
