#include "nodes/report/chart.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "nodes/report/render.hpp"

namespace morphflow {
namespace {

// Okabe and Ito's palette, with grey for its yellow, which is faint on white.
constexpr std::array<const char*, Chart::max_series> colours{"#0072B2", "#D55E00", "#009E73", "#CC79A7",
                                                             "#E69F00", "#56B4E9", "#000000", "#888888"};
constexpr std::array dashes{"none", "7 3", "2 2", "7 2 2 2"};

double tenths(double pixels) { return std::round(10 * pixels) / 10; }

double share_along(const Axis& axis, double value) { return (value - axis.low) / (axis.high - axis.low); }

}  // namespace

Axis Axis::linear(std::string title, double least, double greatest) {
  const double rough = (greatest > least ? greatest - least : 1) / 6;
  const double power = std::pow(10, std::floor(std::log10(rough)));
  constexpr std::array steps{1.0, 2.0, 5.0, 10.0, 20.0};
  const double step = power * *std::ranges::lower_bound(steps, rough / power);
  const auto first = std::lround(std::floor(least / step));
  const auto last = std::max(std::lround(std::ceil(greatest / step)), first + 1);
  Axis axis{
      .title = std::move(title), .low = static_cast<double>(first) * step, .high = static_cast<double>(last) * step};
  for (auto tick = first; tick <= last; ++tick) {
    const double place = static_cast<double>(tick) * step;
    axis.ticks.push_back({.place = place, .label = fmt::format("{:.6g}", place)});
  }
  return axis;
}

std::string Chart::svg() const {
  const auto across = [&](double value) { return tenths(width * share_along(x, value)); };
  const auto down = [&](double value) { return tenths(height * (1 - share_along(y, value))); };
  const auto ticks_of = [](const Axis& axis, const auto& to_pixels) {
    auto ticks = nlohmann::json::array();
    for (const auto& [place, label] : axis.ticks) {
      ticks.push_back({{"at", to_pixels(place)}, {"label", label}});
    }
    return ticks;
  };
  const double half_bar = 0.38 * width / (x.high - x.low);
  auto drawn = nlohmann::json::array();
  for (const Series& one : series) {
    std::string path;
    for (const auto& [at_x, at_y] : one.points) {
      if (one.style == Series::Style::bars) {
        path += fmt::format("M{:.1f} {}V{}h{:.1f}V{}z", across(at_x) - half_bar, down(0), down(at_y), 2 * half_bar,
                            down(0));
      } else if (one.style == Series::Style::dots) {
        path += fmt::format("M{} {}m-2.5 0a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0-5 0", across(at_x), down(at_y));
      } else {
        path += fmt::format("{}{} {}", path.empty() ? 'M' : 'L', across(at_x), down(at_y));
      }
    }
    drawn.push_back({{"name", one.name},
                     {"path", path},
                     {"is_line", one.style == Series::Style::line},
                     {"colour", colours.at(drawn.size())},
                     {"dashes", dashes.at(drawn.size() % dashes.size())}});
  }
  return render("chart.svg",
                {{"title", title},
                 {"subtitle", subtitle},
                 {"caveat", caveat},
                 {"width", width},
                 {"height", height},
                 {"is_det", is_det},
                 {"turns_labels", turns_labels},
                 {"x", {{"title", x.title}, {"low", x.low}, {"high", x.high}, {"ticks", ticks_of(x, across)}}},
                 {"y", {{"title", y.title}, {"ticks", ticks_of(y, down)}}},
                 {"series", drawn}});
}

}  // namespace morphflow
