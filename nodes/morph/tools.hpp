#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <opencv2/core/mat.hpp>

#include "nodes/morph/warp.hpp"

namespace morphflow {

// blend: the mean of the two frames, with ghosts in the hair.
// splice: the blended face, set into the host's frame.
// retouched: spliced, with the host's colour and sharpness restored to the face.
// spline: spliced after another warp, with the host's shading, so that the edge of the face leaves no step.
inline const std::vector<std::string> morph_tools{"blend", "splice", "retouched", "spline"};

inline Warp warp_of(std::string_view tool) { return tool == "spline" ? Warp::spline : Warp::triangles; }

// Makes a morph from two photos that have been warped to `shape`.
cv::Mat finish_morph(std::string_view tool, const cv::Mat& host, const cv::Mat& guest, const Landmarks& shape);

}  // namespace morphflow
