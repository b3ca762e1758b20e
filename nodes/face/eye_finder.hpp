#pragma once

#include <cstdint>
#include <memory>

#include <opencv2/core/version.hpp>

#include "engine/graph/declaration.hpp"

namespace morphflow {

class FaceDetector;

// What the nodes that need a photo's eyes have in common.
class EyeFinder : public MapNode {
 public:
  void depend(Dependencies& dependencies) const override;
  void check() const override;
  void prepare() override;

 protected:
  template <class N>
  static void declare_detector(Declaration<N>& node) {
    node.param("detector", &EyeFinder::detector_, "A network, which takes the largest face, or the landmark files.")
        .one_of({"yunet", "mtcnn", "landmarks"})
        .or_default("yunet");
    node.param("smallest_face", &EyeFinder::smallest_face_,
               "For mtcnn, in pixels. With 0 it looks for a portrait's face first, and then for smaller ones.")
        .between(0, 10000)
        .or_default(0);
    node.uses_library("OpenCV", CV_VERSION);
  }

  // A tensor of the kind `eyes`. Throws BadRow.
  [[nodiscard]] Tensor find_eyes(const Sample& sample) const;

  Input in_;

 private:
  std::string detector_;
  int smallest_face_ = 0;
  std::shared_ptr<const FaceDetector> network_;
};

}  // namespace morphflow
