#include "nodes/morph/tools.hpp"

#include <opencv2/geometry.hpp>
#include <opencv2/imgproc.hpp>

namespace morphflow {
namespace {

// In eye distances: how much forehead the mask takes in, how far inside the face its edge lies, and how soft that is.
constexpr double forehead = 0.35;
constexpr double inset = 0.1;
constexpr double feather = 0.05;
// In eye distances too: what is coarser than this counts as shading.
constexpr double shading_scale = 0.15;
// In pixels: what is finer than this counts as sharpness.
constexpr double detail_sigma = 1.2;
// Averaging two unrelated textures divides their amplitude by the root of two, so more is never called for.
constexpr double max_gain = 2;

struct Mask {
  cv::Rect box;
  // From 0 to 1, over the box.
  cv::Mat1f weight;
};

Mask face_mask(const Landmarks& shape, cv::Size size) {
  const Eyes eyes = eyes_of(shape);
  const double unit = eye_distance(eyes);
  const cv::Point2d between = (eyes[0] + eyes[1]) / 2;
  const cv::Point2d centre = between + cv::Point2d(0, unit / 2);
  std::vector<cv::Point> outline;
  for (cv::Point2d point : face_outline(shape)) {
    point.y -= point.y < between.y && std::abs(point.x - between.x) < 0.9 * unit ? forehead * unit : 0;
    outline.emplace_back(point + (centre - point) * (inset * unit / std::max(cv::norm(centre - point), 1.0)));
  }
  std::vector<cv::Point> hull;
  cv::convexHull(outline, hull);
  const int margin = cvCeil(4 * feather * unit);
  const cv::Rect box =
      (cv::boundingRect(hull) - cv::Point(margin, margin) + cv::Size(2 * margin, 2 * margin)) & cv::Rect({}, size);
  Mask mask{.box = box, .weight = cv::Mat1f(box.size(), 0.0F)};
  cv::fillPoly(mask.weight, std::vector<std::vector<cv::Point>>{hull}, 1, cv::LINE_8, 0, -box.tl());
  cv::GaussianBlur(mask.weight, mask.weight, {}, feather * unit);
  return mask;
}

// Gives `layer` the mean and spread that `model` has inside the mask, channel by channel.
void match(cv::Mat& layer, const cv::Mat& model, const cv::Mat& inside) {
  cv::Scalar mean;
  cv::Scalar spread;
  cv::Scalar model_mean;
  cv::Scalar model_spread;
  cv::meanStdDev(layer, mean, spread, inside);
  cv::meanStdDev(model, model_mean, model_spread, inside);
  cv::Mat1d affine(layer.channels(), layer.channels() + 1, 0.0);
  for (int channel = 0; channel < layer.channels(); ++channel) {
    const double gain = spread[channel] > 0 ? std::min(model_spread[channel] / spread[channel], max_gain) : 1;
    affine(channel, channel) = gain;
    affine(channel, layer.channels()) = model_mean[channel] - gain * mean[channel];
  }
  cv::transform(layer, layer, affine);
}

// Colour lives in the coarse layer and sharpness in the fine one.
cv::Mat restore(const cv::Mat& face, const cv::Mat& host, const cv::Mat& inside) {
  cv::Mat coarse;
  cv::Mat host_coarse;
  cv::GaussianBlur(face, coarse, {}, detail_sigma);
  cv::GaussianBlur(host, host_coarse, {}, detail_sigma);
  cv::Mat fine = face - coarse;
  match(fine, host - host_coarse, inside);
  match(coarse, host_coarse, inside);
  return coarse + fine;
}

cv::Mat shading(const cv::Mat& layer, double eye_distance) {
  const double scale = std::min(1.0, 1 / (shading_scale * eye_distance));
  cv::Mat coarse;
  cv::resize(layer, coarse, {cvCeil(scale * layer.cols), cvCeil(scale * layer.rows)}, 0, 0, cv::INTER_AREA);
  cv::GaussianBlur(coarse, coarse, {}, 1);
  cv::resize(coarse, coarse, layer.size(), 0, 0, cv::INTER_CUBIC);
  return coarse;
}

}  // namespace

cv::Mat finish_morph(std::string_view tool, const cv::Mat& host, const cv::Mat& guest, const Landmarks& shape) {
  cv::Mat morph;
  if (tool == "blend") {
    cv::addWeighted(host, 0.5, guest, 0.5, 0, morph);
    return morph;
  }
  const Mask mask = face_mask(shape, host.size());
  cv::Mat own;
  cv::Mat face;
  host(mask.box).convertTo(own, CV_32F);
  cv::addWeighted(host(mask.box), 0.5, guest(mask.box), 0.5, 0, face, CV_32F);
  if (tool == "retouched") {
    face = restore(face, own, mask.weight > 0.5);
  } else if (tool == "spline") {
    face += shading(own - face, eye_distance(eyes_of(shape)));
  }
  cv::blendLinear(face, own, mask.weight, 1 - mask.weight, face);
  morph = host.clone();
  face.convertTo(morph(mask.box), CV_8U);
  return morph;
}

}  // namespace morphflow
