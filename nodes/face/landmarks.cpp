#include "nodes/face/landmarks.hpp"

#include <algorithm>
#include <charconv>
#include <span>

#include "engine/data/errors.hpp"

namespace morphflow {
namespace {

constexpr std::size_t webmorph_points = 189;
constexpr std::size_t detector_points = 5;
constexpr double max_coordinate = 1e5;
constexpr double min_eye_distance = 4;

// Takes numbers from the front of a text, past blanks, commas and braces.
class Numbers {
 public:
  explicit Numbers(std::string_view text) : rest_(text) {}

  double next() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n,:{"), rest_.size()));
    double number = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), number);
    if (error != std::errc() || std::isnan(number) || std::abs(number) > max_coordinate) {
      throw BadRow("the landmark file is cut short, or is not a .tem or .pts file");
    }
    rest_.remove_prefix(end - rest_.data());
    return number;
  }

  // A decimal comma would make two numbers of one.
  void expect_end_of_line() const {
    if (rest_.substr(0, rest_.find_first_of("\r\n}")).find_first_of("0123456789") != std::string_view::npos) {
      throw BadRow("a line of the landmark file has more than x and y; write numbers as 123.5");
    }
  }

 private:
  std::string_view rest_;
};

}  // namespace

bool has_landmarks(const Row& row) {
  return row.file("landmarks") != nullptr || dynamic_cast<const KnownLandmarks*>(row.origin.get()) != nullptr;
}

Landmarks landmarks_of(const Row& row) {
  if (const RowFile* file = row.file("landmarks")) {
    return parse_landmarks(file->read());
  }
  if (const auto* known = dynamic_cast<const KnownLandmarks*>(row.origin.get())) {
    return known->landmarks();
  }
  throw BadRow("the manifest gives it no landmark file");
}

Landmarks parse_landmarks(std::string_view text) {
  constexpr std::string_view pts_count = "n_points";
  const std::size_t pts_header = text.find(pts_count);
  const std::size_t start =
      pts_header != std::string_view::npos ? pts_header + pts_count.size() : text.find_first_not_of("\xEF\xBB\xBF");
  Numbers numbers(text.substr(std::min(start, text.size())));
  const double count = numbers.next();
  if (count != webmorph_points && count != ibug_points && count != detector_points) {
    throw BadRow("the landmark file has {} points; the known schemes have 189, 68 or 5", count);
  }
  Landmarks landmarks(static_cast<std::size_t>(count));
  for (cv::Point2d& point : landmarks) {
    point.x = numbers.next();
    point.y = numbers.next();
    numbers.expect_end_of_line();
  }
  return landmarks;
}

std::string pts_text(const Landmarks& landmarks) {
  std::string text = fmt::format("version: 1\nn_points: {}\n{{\n", landmarks.size());
  for (const cv::Point2d& point : landmarks) {
    text += fmt::format("{:.3f} {:.3f}\n", point.x, point.y);
  }
  return text + "}\n";
}

Tensor to_tensor(const Landmarks& landmarks) {
  Tensor points = Tensor::of<double>({landmarks.size(), 2});
  std::ranges::copy(bytes_of(std::span(landmarks)), points.bytes().begin());
  return points;
}

Landmarks landmarks_in(const Tensor& points) {
  Landmarks landmarks;
  for (const auto point : points.values<double>() | std::views::chunk(2)) {
    landmarks.emplace_back(point[0], point[1]);
  }
  return landmarks;
}

Eyes eyes_in(const Tensor& eyes) {
  const auto at = eyes.values<float>();
  return {{{at[0], at[1]}, {at[2], at[3]}}};
}

cv::Point2d centre_of(std::span<const cv::Point2d> points) {
  return std::ranges::fold_left(points, cv::Point2d(), std::plus()) / static_cast<double>(points.size());
}

Eyes eyes_of(const Landmarks& landmarks) {
  const std::span points(landmarks);
  const Eyes eyes = points.size() == ibug_points
                        ? Eyes{centre_of(points.subspan(36, 6)), centre_of(points.subspan(42, 6))}
                        : Eyes{points[0], points[1]};
  if (eye_distance(eyes) < min_eye_distance) {
    throw BadRow("its landmarks put the eyes less than {} pixels apart", min_eye_distance);
  }
  return eyes;
}

Landmarks face_outline(const Landmarks& landmarks) {
  using Ranges = std::vector<std::pair<int, int>>;
  if (landmarks.size() == detector_points) {
    throw BadRow("a morph needs 68 or 189 landmarks, not 5");
  }
  const Ranges ranges = landmarks.size() == ibug_points ? Ranges{{0, 26}} : Ranges{{71, 82}, {109, 114}, {125, 133}};
  Landmarks outline;
  for (const auto& [first, last] : ranges) {
    outline.insert(outline.end(), landmarks.begin() + first, landmarks.begin() + last + 1);
  }
  return outline;
}

}  // namespace morphflow
