#pragma once

#include <functional>
#include <string>
#include <utility>

namespace morphflow {

// What an output publishes to have a drawing in the report.
struct Figure {
  // A drawing has a `title`, a `caveat` and `svg()`.
  template <class Drawing>
  static Figure of(Drawing drawing, const std::string& heading, const std::string& caption) {
    Figure figure{.heading = heading, .caption = caption, .title = drawing.title};
    figure.draw = [drawing = std::move(drawing)](const Figure& whole) mutable {
      drawing.title = whole.title;
      drawing.caveat = whole.caveat;
      return drawing.svg();
    };
    return figure;
  }

  [[nodiscard]] std::string svg() const { return draw(*this); }

  // Figures with the same heading make one section, under the first one's caption.
  std::string heading{};
  std::string caption{};
  // The report adds the coordinates of the output.
  std::string title{};
  std::string caveat{};
  std::function<std::string(const Figure&)> draw{};
};

}  // namespace morphflow
