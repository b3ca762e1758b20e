#include "nodes/report/worst_errors.hpp"

#include <algorithm>
#include <ranges>

#include "nodes/corpus/trial.hpp"
#include "nodes/image/decode.hpp"
#include "nodes/image/jpeg.hpp"
#include "nodes/image/resize.hpp"
#include "nodes/report/render.hpp"
#include "nodes/report/sweep_columns.hpp"

namespace morphflow {
namespace {

constexpr std::ptrdiff_t errors_per_class = 5;
constexpr double thumbnail_side = 160;

std::vector<std::size_t> worst_of(const Assessment& assessment, bool of_morphs) {
  std::vector<std::size_t> places;
  for (std::size_t i = 0; i < assessment.rows.size(); ++i) {
    if (!std::isnan(assessment.scores[i]) && is_morph(*assessment.rows[i]) == of_morphs) {
      places.push_back(i);
    }
  }
  const auto end = places.begin() + std::min(std::ssize(places), errors_per_class);
  std::ranges::partial_sort(places, end, {}, [&](std::size_t i) {
    return std::pair(of_morphs ? assessment.scores[i] : -assessment.scores[i], assessment.rows[i]->id);
  });
  return {places.begin(), end};
}

}  // namespace

WorstErrors worst_errors(const std::vector<Experiment>& experiments) {
  const SweepColumns sweep(experiments, is_final);
  WorstErrors errors{
      .table = {.header = sweep.header({"label", "dataset", "tool", "people", "photo", "score"}), .figure_columns = 1}};
  for (const Experiment& experiment : experiments | std::views::filter(is_final)) {
    for (const bool of_morphs : {false, true}) {
      for (const std::size_t place : worst_of(experiment.assessment, of_morphs)) {
        const Row& row = *errors.rows.emplace_back(experiment.assessment.rows[place]);
        // A report gets mailed, and has no need of the folders on this machine.
        const auto name = [&](const char* column) { return std::filesystem::path(row[column]).filename().string(); };
        errors.table.rows.push_back(
            sweep.row(experiment, {row["label"], row["dataset"], row["tool"], subjects_text(row),
                                   is_pair(row) ? name("path") + " with " + name("live") : name("path"),
                                   fmt::format("{:.3f}", experiment.assessment.scores[place])}));
      }
    }
  }
  return errors;
}

std::string thumbnail_of(const Row& row) {
  const RowFile* file = (is_pair(row) ? *row.parents.front() : row).file("path");
  try {
    const Tensor photo = decode_photo(file != nullptr ? file->read() : "");
    const double scale = thumbnail_side / static_cast<double>(std::max(photo.shape()[0], photo.shape()[1]));
    const Tensor small = encode_jpeg(scaled(photo, scale), 80);
    return base64(small.bytes());
  } catch (const std::runtime_error&) {
    return {};
  }
}

}  // namespace morphflow
