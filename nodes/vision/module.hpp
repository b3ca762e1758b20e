#pragma once

#include <memory>
#include <string>
#include <vector>

#include "nodes/face/face_detector.hpp"
#include "nodes/library.hpp"

// What needs OpenCV's dnn or imgcodecs library. Those bring ninety more, which would double the time that every command
// takes to start, so they are in a module that the first use loads.
namespace morphflow {

struct Vision {
  // Each takes the bytes of its model's files.
  std::unique_ptr<FaceDetector> (*yunet)(std::string_view model);
  std::unique_ptr<FaceDetector> (*mtcnn)(std::vector<std::string> files, int smallest_face);
  // A row of 128 numbers for each point.
  cv::Mat1f (*sift)(const cv::Mat& grey, std::vector<cv::KeyPoint> points);
  // Cell by cell, down each column.
  std::vector<float> (*hog)(const cv::Mat& grey, cv::Size cell, int orientations);
  // As BGR. Empty if the bytes are no picture.
  cv::Mat (*decode)(std::string_view bytes);
  // From BGR.
  std::string (*png)(const cv::Mat& picture);
  std::string (*jpeg)(const cv::Mat& picture, int quality);
};

extern "C" const Vision* morphflow_vision();

inline const Vision& vision() {
  static const Vision* const loaded =
      load_function<decltype(morphflow_vision)>("libmorphflow_vision.so", "morphflow_vision")();
  return *loaded;
}

}  // namespace morphflow
