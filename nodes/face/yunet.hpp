#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include <opencv2/objdetect/face.hpp>
#include <tbb/concurrent_queue.h>

#include "nodes/face/landmarks.hpp"

namespace morphflow {

// Finds faces with the YuNet network. It is thread-safe.
class Yunet {
 public:
  explicit Yunet(const std::filesystem::path& model);

  // The eyes of the largest face in a grey or RGB photo. Throws BadRow if there is none.
  [[nodiscard]] Eyes find_eyes(const cv::Mat& photo) const;

 private:
  struct Face {
    cv::Rect2d box;
    Eyes eyes;
    // The size of the photo's pixels as the network saw them.
    double zoom;
  };

  // Looks at `view`, which may reach past the photo, shrunk to `side` pixels.
  [[nodiscard]] std::optional<Face> largest_face(const cv::Mat& photo, cv::Rect view, int side) const;

  std::vector<uchar> model_;
  // A network serves one thread at a time, so there are as many as have been needed at once.
  mutable tbb::concurrent_queue<cv::Ptr<cv::FaceDetectorYN>> idle_;
};

}  // namespace morphflow
