#include "nodes/report/face_maps.hpp"

#include <algorithm>
#include <numbers>
#include <ranges>

#include <fmt/format.h>
#include <opencv2/imgproc.hpp>

#include "nodes/features/cells.hpp"

namespace morphflow {
namespace {

// Strokes need finer pixels than a face has.
constexpr int stroke_zoom = 2;
// Red, pink, green, light green and blue, as in the paper, but of different lightness for the colour-blind.
const std::array<cv::Vec3b, 5> tier_colours{
    {{200, 0, 0}, {255, 150, 200}, {0, 130, 70}, {170, 235, 120}, {30, 80, 255}}};

cv::Mat3b backdrop(const cv::Mat& face, int zoom) {
  cv::Mat3b canvas;
  cv::cvtColor(face, canvas, cv::COLOR_GRAY2RGB);
  cv::resize(canvas, canvas, {}, zoom, zoom, cv::INTER_CUBIC);
  return canvas;
}

// An edge runs across its gradient, whose direction is the middle of the bin.
void draw_stroke(cv::Mat3b& canvas, const Region& cell, std::size_t bin, std::size_t bins, const cv::Scalar& colour) {
  const cv::Rect box = pixels_of(cell, canvas.size());
  const double angle = std::numbers::pi * (static_cast<double>(bin) + 0.5) / static_cast<double>(bins);
  const cv::Point2d reach = cv::Point2d(-std::sin(angle), std::cos(angle)) * 0.45 * std::min(box.width, box.height);
  const cv::Point2d centre = cv::Point2d(box.tl() + box.br()) / 2;
  cv::line(canvas, centre - reach, centre + reach, colour, 2, cv::LINE_AA);
}

}  // namespace

void draw_heat(const cv::Mat& face, const Ranking& ranking, Picture& picture) {
  // A few outliers would leave all else dark.
  const double top = std::max(ranking.scores[ranking.scores.size() / 100], 1e-30);
  const cv::Mat1b heat(face.size(), uchar{0});
  for (std::size_t rank = ranking.order.size(); rank-- > 0;) {
    if (const auto& region = ranking.entries[rank].region) {
      heat(pixels_of(*region, face.size())).setTo(255 * ranking.scores[rank] / top);
    }
  }
  const auto coloured = [](const cv::Mat& levels) {
    cv::Mat3b colours;
    cv::applyColorMap(levels, colours, cv::COLORMAP_VIRIDIS);
    cv::cvtColor(colours, colours, cv::COLOR_BGR2RGB);
    return colours;
  };
  cv::addWeighted(coloured(heat), 0.8, backdrop(face, 1), 0.2, 0, picture.pixels);
  for (const double share : {1.0, 0.5, 0.0}) {
    const cv::Mat3b colour = coloured(cv::Mat1b(1, 1, static_cast<uchar>(255 * share)));
    picture.legend.emplace_back(colour(0, 0), fmt::format("{:.3g}{}", top * share, share == 1 ? " or more" : ""));
  }
}

void draw_tiers(const cv::Mat& face, const Ranking& ranking, const std::vector<Entry>& features, Picture& picture) {
  const std::size_t count = ranking.order.size();
  const std::size_t bins = orientations_of(features);
  picture.pixels = backdrop(face, bins > 0 ? stroke_zoom : 1);
  for (std::size_t rank = count; rank-- > 0;) {
    const cv::Scalar colour(tier_colours.at(rank * tier_colours.size() / count));
    const auto& region = ranking.entries[rank].region;
    if (region && bins > 0) {
      draw_stroke(picture.pixels, *region, ranking.order[rank] % bins, bins, colour);
    } else if (region) {
      picture.pixels(pixels_of(*region, face.size())).setTo(colour);
    }
  }
  const auto start_of = [&](std::size_t tier) {
    return (tier * count + tier_colours.size() - 1) / tier_colours.size();
  };
  for (std::size_t tier = 0; tier < tier_colours.size(); ++tier) {
    if (start_of(tier) < start_of(tier + 1)) {
      picture.legend.emplace_back(tier_colours.at(tier),
                                  fmt::format("{} to {}", start_of(tier) + 1, start_of(tier + 1)));
    }
  }
}

void draw_glyphs(cv::Size face, const std::vector<Entry>& features, std::span<const float> values, Picture& picture) {
  const std::size_t bins = orientations_of(features);
  const Ranking strongest = Ranking::by_score("", {std::from_range, values}, values.size());
  picture.pixels = cv::Mat3b(face * stroke_zoom, cv::Vec3b());
  for (const std::int32_t feature : std::views::reverse(strongest.order)) {
    // Squaring brings out the main direction of each cell.
    const double strength = std::pow(values[feature] / std::max(strongest.scores.front(), 1e-30), 2);
    draw_stroke(picture.pixels, features[feature].region.value_or(Region()), feature % bins, bins,
                cv::Scalar::all(255 * strength));
  }
}

}  // namespace morphflow
