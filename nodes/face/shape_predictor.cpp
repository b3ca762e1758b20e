#include "nodes/face/shape_predictor.hpp"

#include <spanstream>

#include <dlib/image_processing/shape_predictor.h>
#include <dlib/matrix.h>
#include <dlib/revision.h>
#include <opencv2/imgproc.hpp>

#include "engine/data/errors.hpp"
#include "nodes/image/resample.hpp"

namespace morphflow {
namespace {

constexpr int view_side = 400;
const Eyes eyes_in_view{{{150, 160}, {250, 160}}};
// Where dlib's own face detector, whose boxes the trees were trained on, would find a face with those eyes.
const dlib::rectangle box_in_view(85, 95, 315, 325);

}  // namespace

ShapePredictor::ShapePredictor(std::string_view model) : trees_(std::make_shared<dlib::shape_predictor>()) {
  try {
    std::ispanstream stream(model);
    deserialize(*trees_, stream);
  } catch (const dlib::serialization_error&) {
    throw InputError("the model is not one of dlib's shape predictors");
  }
  if (trees_->num_parts() != ibug_points) {
    throw InputError("the model finds {} landmarks, not {}", trees_->num_parts(), ibug_points);
  }
}

Landmarks ShapePredictor::find(const cv::Mat& photo, const Eyes& eyes) const {
  const cv::Matx23d to_photo = similarity(eyes_in_view, eyes);
  const cv::Mat view(view_side, view_side, photo.type());
  warp_similar(photo, to_photo, cv::BORDER_REPLICATE, view);
  dlib::matrix<unsigned char> grey(view_side, view_side);
  const cv::Mat pixels(view.size(), CV_8U, grey.begin());
  view.channels() == 3 ? cv::cvtColor(view, pixels, cv::COLOR_RGB2GRAY) : view.copyTo(pixels);
  const dlib::full_object_detection found = (*trees_)(grey, box_in_view);
  Landmarks landmarks;
  for (unsigned long i = 0; i < ibug_points; ++i) {
    const auto& point = found.part(i);
    landmarks.push_back(apply(to_photo, {point.x(), point.y()}));
  }
  return landmarks;
}

std::string ShapePredictor::version() { return fmt::format("{}.{}", DLIB_MAJOR_VERSION, DLIB_MINOR_VERSION); }

}  // namespace morphflow
