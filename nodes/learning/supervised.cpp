#include "nodes/learning/supervised.hpp"

#include <cmath>

#include <tbb/parallel_for.h>

#include "nodes/corpus/trial.hpp"

namespace morphflow {

bool SupervisedFit::uses(const Row& row) const { return is_labelled_document(row); }

void SupervisedFit::check() const {
  if (const char* missing = missing_class(*in_.rows)) {
    throw InputError("there are no {} to fit on", missing).at(std::string(rows_port));
  }
}

Needs SupervisedFit::needs() const {
  // The table, and as much again for its bins, ranks or scaled copy.
  return {.bytes = 2 * in_.rows->size() * element_count(in_.layout.shape) * sizeof(float)};
}

TrainingSet SupervisedFit::read_labelled(Reader& reader) const {
  auto [rows, features] = reader.read(in_);
  if (const char* missing = missing_class(rows)) {
    throw RunError("all the {} that it was to be fitted on have failed", missing);
  }
  Labels labels;
  std::ranges::transform(rows, std::back_inserter(labels), [](const RowPtr& row) { return is_morph(*row) ? 1 : 0; });
  return {.rows = std::move(rows), .features = std::move(features), .labels = std::move(labels)};
}

TrainingSet SupervisedFit::read_training_set(Reader& reader) const {
  TrainingSet training = read_labelled(reader);
  const Rows& rows = training.rows;
  std::vector<std::optional<std::string>> faults(rows.size());
  tbb::parallel_for(0UZ, rows.size(),
                    [&](std::size_t i) { faults[i] = find_non_finite(training.features.slice<float>(i), in_.layout); });
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (const auto& fault = faults[i]) {
      throw RunError("{}: {}", rows[i]->name(), *fault);
    }
  }
  return training;
}

std::optional<std::string> find_non_finite(std::span<const float> features, const Layout& layout) {
  const auto is_finite = [](float value) { return std::isfinite(value); };
  // Counting is vectorised, and searching is not.
  if (std::ranges::count_if(features, is_finite) == std::ssize(features)) {
    return std::nullopt;
  }
  const auto bad = std::ranges::find_if_not(features, is_finite);
  return fmt::format("the feature '{}' is {}", layout.entries->at(bad - features.begin()).name,
                     std::isnan(*bad) ? "NaN" : "infinite");
}

void expect_same_features(const Layout& features, const Layout& fitted_on, const std::string& port) {
  if (features.shape[0] != fitted_on.shape[0]) {
    throw InputError("it was fitted on {} features, and 'in' has {}", fitted_on.shape[0], features.shape[0]).at(port);
  }
  if (!features.entries || !fitted_on.entries || features.entries == fitted_on.entries) {
    return;
  }
  const auto [given, fitted] =
      std::ranges::mismatch(*features.entries, *fitted_on.entries, {}, &Entry::name, &Entry::name);
  if (given != features.entries->end()) {
    throw InputError("it was fitted on '{}' where 'in' has '{}'", fitted->name, given->name).at(port);
  }
}

}  // namespace morphflow
