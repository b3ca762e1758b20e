#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace morphflow {

struct Axis {
  struct Tick {
    double place;
    std::string label;
  };

  std::string title{};
  double low = 0;
  double high = 1;
  std::vector<Tick> ticks{};

  // With round ticks, and wide enough for the values between `least` and `greatest`.
  static Axis linear(std::string title, double least, double greatest);
};

struct Series {
  enum class Style : std::uint8_t { line, dots, bars };

  std::string name{};
  Style style = Style::line;
  std::vector<std::pair<double, double>> points{};
};

// Lines, dots and bars on two axes. Series differ in dashes as well as in colours that the colour-blind can tell apart.
struct Chart {
  static constexpr std::size_t max_series = 8;

  std::string title{};
  std::string subtitle{};
  // Shown in red, beside the subtitle.
  std::string caveat{};
  Axis x{};
  Axis y{};
  std::vector<Series> series{};
  // Of the plot, in pixels.
  double width = 300;
  double height = 300;
  // Both axes are then in normal deviates; it gets a diagonal, and a readout in the report.
  bool is_det = false;
  // For names along the x axis.
  bool turns_labels = false;

  [[nodiscard]] std::string svg() const;
};

}  // namespace morphflow
