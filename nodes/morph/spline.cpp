#include "nodes/morph/spline.hpp"

#include <opencv2/imgproc.hpp>

#include "engine/data/errors.hpp"

namespace morphflow {
namespace {

// The spline is worked out at so many places along the frame's longer side, and is as good as straight between them.
constexpr int samples = 150;
// Lets it miss points that lie on top of one another, as those of closed lips do, where it would otherwise fold.
constexpr double smoothing = 1e-5;

// What a point's image is a weighted sum of: r^2 log r^2 for each centre, and then 1, x and y. A row for each point.
cv::Mat1d terms_at(const Landmarks& points, const Landmarks& centres) {
  cv::Mat1d squares(static_cast<int>(points.size()), static_cast<int>(centres.size()));
  cv::Mat1d affine(squares.rows, 3);
  for (int i = 0; i < squares.rows; ++i) {
    std::ranges::transform(centres, squares[i], [&](cv::Point2d centre) {
      return std::max((points[i] - centre).ddot(points[i] - centre), 1e-30);
    });
    std::ranges::copy(std::array{1.0, points[i].x, points[i].y}, affine[i]);
  }
  cv::Mat1d terms;
  cv::log(squares, terms);
  cv::hconcat(terms.mul(squares), affine, terms);
  return terms;
}

cv::Mat1d weights_for(const Landmarks& centres, const Landmarks& images) {
  const int count = static_cast<int>(centres.size());
  cv::Mat1d system(count + 3, count + 3, 0.0);
  terms_at(centres, centres).copyTo(system.rowRange(0, count));
  cv::completeSymm(system);
  cv::Mat1d diagonal = system(cv::Rect(0, 0, count, count)).diag();
  diagonal += smoothing;
  const cv::Mat1d wanted(count + 3, 2, 0.0);
  cv::Mat(images).reshape(1, count).copyTo(wanted.rowRange(0, count));
  cv::Mat1d weights;
  if (!cv::solve(system, wanted, weights)) {
    throw BadRow("no spline fits its landmarks");
  }
  return weights;
}

}  // namespace

cv::Mat2f spline_map(const Landmarks& from, const Landmarks& to, cv::Size size) {
  const int side = std::max(size.width, size.height);
  Landmarks centres = from;
  std::ranges::for_each(centres, [&](cv::Point2d& point) { point /= side; });
  const cv::Mat1d weights = weights_for(centres, to);

  // The samples lie where cv::resize takes them to lie, with a ring more around the frame.
  const int step = (side + samples - 1) / samples;
  const cv::Mat2f coarse(size.height / step + 3, size.width / step + 3);
  const auto place = [&](int index) { return ((index - 0.5) * step - 0.5) / side; };
  Landmarks line(coarse.cols);
  for (int y = 0; y < coarse.rows; ++y) {
    for (int x = 0; x < coarse.cols; ++x) {
      line[x] = {place(x), place(y)};
    }
    cv::Mat(terms_at(line, centres) * weights).reshape(2, 1).convertTo(coarse.row(y), CV_32F);
  }
  cv::Mat2f map;
  cv::resize(coarse, map, coarse.size() * step);
  return map(cv::Rect({step, step}, size));
}

}  // namespace morphflow
