#pragma once

#include <opencv2/core/mat.hpp>

#include "engine/data/digest.hpp"
#include "nodes/face/landmarks.hpp"

namespace morphflow {

// One picture of a person who does not exist.
struct Drawing {
  // Decides the shape of the face, its colours and the texture of its skin.
  Digest person;
  // Decides the pose, light, expression and sensor noise.
  Digest capture;
  cv::Size size;
  bool smiles = false;
};

// The 68 points of the iBUG scheme.
Landmarks drawn_landmarks(const Drawing& drawing);

// Fills an RGB picture of the drawing's size.
void draw_face(const Drawing& drawing, const cv::Mat& picture);

}  // namespace morphflow
