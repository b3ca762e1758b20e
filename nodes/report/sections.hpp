#pragma once

#include <string>
#include <vector>

#include "nodes/report/results.hpp"

namespace morphflow {

// A part of the report. It is left out if it has no figures.
struct Section {
  static constexpr std::size_t max_figures = 48;

  // What the names of its figures' files start with.
  std::string name{};
  std::string title{};
  std::string caption{};
  // As SVG.
  std::vector<std::string> figures{};
  // The figures that did not fit.
  std::size_t left_out = 0;

  template <class Drawing>
  void add(Drawing drawing, const Results& results) {
    drawing.caveat = results.from_drawn_faces ? "From drawn faces" : "";
    if (figures.size() < max_figures) {
      figures.push_back(drawing.svg());
    } else {
      ++left_out;
    }
  }
};

Section matrix_section(const Results& results);
Section count_section(const Results& results);
std::vector<Section> det_sections(const Results& results);
Section score_section(const Results& results);
Section graph_section(const Results& results);
Section kld_section(const Results& results);
Section training_section(const Results& results);

}  // namespace morphflow
