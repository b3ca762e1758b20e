#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <opencv2/core/types.hpp>

#include "engine/data/row.hpp"
#include "engine/data/tensor.hpp"

namespace morphflow {

// In pixels of the upright photo. The count tells the scheme: 189 is WebMorph's, 68 is iBUG's, and 5 starts with the
// eyes.
using Landmarks = std::vector<cv::Point2d>;

inline constexpr std::size_t ibug_points = 68;

// The one on the picture's left first.
using Eyes = std::array<cv::Point2d, 2>;

inline double eye_distance(const Eyes& eyes) { return cv::norm(eyes[1] - eyes[0]); }

// The origin of a row whose landmarks are computed and not read from a file.
struct KnownLandmarks : Origin {
  [[nodiscard]] virtual Landmarks landmarks() const = 0;
};

bool has_landmarks(const Row& row);

// A node that calls this must declare that it reads the file `landmarks`. Throws BadRow, or RunError if the file cannot
// be read.
Landmarks landmarks_of(const Row& row);

// The text of a .tem or .pts file. Throws BadRow.
Landmarks parse_landmarks(std::string_view text);
std::string pts_text(const Landmarks& landmarks);

// To and from tensors of the kinds `landmarks` and `eyes`.
Tensor to_tensor(const Landmarks& landmarks);
Landmarks landmarks_in(const Tensor& points);
Eyes eyes_in(const Tensor& eyes);

cv::Point2d centre_of(std::span<const cv::Point2d> points);

// Both throw BadRow if the scheme does not have them.
Eyes eyes_of(const Landmarks& landmarks);
// The brows and the edge of the face below them, without ears, hair or neck.
Landmarks face_outline(const Landmarks& landmarks);

}  // namespace morphflow
