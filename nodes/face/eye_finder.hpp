#pragma once

#include <cstdint>
#include <memory>

#include <opencv2/core/version.hpp>

#include "engine/graph/declaration.hpp"

namespace morphflow {

class Yunet;

// What the nodes that need a photo's eyes have in common.
class EyeFinder : public MapNode {
 public:
  void depend(Dependencies& dependencies) const override;
  void check() const override;
  void prepare() override;

 protected:
  enum class Detector : std::uint8_t { yunet, landmarks };

  template <class N>
  static void declare_detector(Declaration<N>& node) {
    node.choice("detector", &EyeFinder::detector_, {{"yunet", Detector::yunet}, {"landmarks", Detector::landmarks}},
                "The YuNet network, which takes the largest face, or the manifest's landmark files.");
    node.uses_library("OpenCV", CV_VERSION);
  }

  // A tensor of the kind `eyes`. Throws BadRow.
  [[nodiscard]] Tensor find_eyes(const Sample& sample) const;

  Input in_;

 private:
  Detector detector_ = Detector::yunet;
  std::shared_ptr<const Yunet> yunet_;
};

}  // namespace morphflow
