#include "nodes/classifiers/svm.hpp"

#include <array>

#include <svm.h>

#include "engine/data/value.hpp"
#include "nodes/classifiers/algebra.hpp"
#include "nodes/classifiers/balance.hpp"
#include "nodes/classifiers/logistic.hpp"

namespace morphflow {
namespace {

// LIBSVM's own default.
constexpr double tolerance = 1e-3;
// It holds the whole kernel of 11,000 rows. With less, LIBSVM computes the same values again and again.
constexpr double cache_megabytes = 512;

bool precomputes_kernel(std::size_t rows, std::size_t features, const SvmOptions& options) {
  return rows <= std::max(options.precompute_rows, features);
}

Tensor kernel_matrix(const Tensor& features, double gamma) {
  Tensor kernel = gram_matrix(features);
  const std::size_t rows = features.shape()[0];
  const std::span values = kernel.values<float>();
  std::vector<float> norms(rows);
  for (std::size_t row = 0; row < rows; ++row) {
    norms[row] = values[row * rows + row];
  }
  for (std::size_t row = 0; row < rows && gamma > 0; ++row) {
    const std::span line = values.subspan(row * rows, rows);
    std::ranges::transform(line, norms, line.begin(), [&](float product, float norm) {
      return std::exp(static_cast<float>(-gamma) * (norms[row] + norm - 2 * product));
    });
  }
  return kernel;
}

// A row of a precomputed kernel starts with its own number.
std::vector<std::vector<svm_node>> as_libsvm_rows(const Tensor& table, bool is_kernel) {
  std::vector<std::vector<svm_node>> rows(table.shape()[0]);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    rows[i].reserve(table.shape()[1] + 2);
    if (is_kernel) {
      rows[i].push_back({.index = 0, .value = static_cast<double>(i + 1)});
    }
    int index = 0;
    for (const float value : table.slice<float>(i)) {
      rows[i].push_back({.index = ++index, .value = value});
    }
    rows[i].push_back({.index = -1, .value = 0});
  }
  return rows;
}

struct Solution {
  Tensor vectors;
  // Positive for the vectors of morphs.
  std::vector<float> coefficients;
  double offset;
};

Solution solve(const Tensor& features, std::span<const std::uint8_t> labels, double morph_weight,
               const SvmOptions& options) {
  static const bool is_quiet [[maybe_unused]] = (svm_set_print_string_function([](const char*) {}), true);
  const bool precomputes = precomputes_kernel(labels.size(), features.shape()[1], options);
  auto rows = as_libsvm_rows(precomputes ? kernel_matrix(features, options.gamma) : features, precomputes);
  std::vector<svm_node*> starts;
  std::ranges::transform(rows, std::back_inserter(starts), [](auto& row) { return row.data(); });
  std::vector<double> targets(labels.begin(), labels.end());
  const svm_problem problem{.l = static_cast<int>(labels.size()), .y = targets.data(), .x = starts.data()};

  int morph_label = 1;
  svm_parameter parameters{};
  parameters.svm_type = C_SVC;
  parameters.kernel_type = options.gamma > 0 ? RBF : LINEAR;
  parameters.kernel_type = precomputes ? PRECOMPUTED : parameters.kernel_type;
  parameters.gamma = options.gamma;
  parameters.cache_size = cache_megabytes;
  parameters.eps = tolerance;
  parameters.C = options.cost * weight_scale(labels, morph_weight);
  parameters.nr_weight = 1;
  parameters.weight_label = &morph_label;
  parameters.weight = &morph_weight;
  parameters.shrinking = 1;
  const std::unique_ptr<svm_model, void (*)(svm_model*)> model(
      svm_train(&problem, &parameters), [](svm_model* done) { svm_free_and_destroy_model(&done); });

  // Its decision is positive for whichever label it met first.
  const double sign = model->label[0] == morph_label ? 1 : -1;
  Solution solution{.vectors = Tensor::of<float>({static_cast<std::size_t>(model->l), features.shape()[1]}),
                    .coefficients = {},
                    .offset = -sign * model->rho[0]};
  float* next = solution.vectors.values<float>().data();
  for (int i = 0; i < model->l; ++i) {
    next = std::ranges::copy(features.slice<float>(model->sv_indices[i] - 1), next).out;
    solution.coefficients.push_back(static_cast<float>(sign * model->sv_coef[0][i]));
  }
  return solution;
}

}  // namespace

Value fit_svm(const Tensor& features, std::span<const std::uint8_t> labels, double morph_weight,
              const SvmOptions& options) {
  const auto [vectors, coefficients, offset] = solve(features, labels, morph_weight, options);
  if (options.gamma == 0) {
    return Hyperplane{.weights = weighted_sum(vectors, coefficients), .offset = offset}.to_value();
  }
  return {.type = "kernel",
          .arrays = {{"vectors", vectors}, {"coefficients", Tensor::from(coefficients)}},
          .details = {{"gamma", options.gamma}, {"offset", offset}}};
}

std::size_t svm_bytes(std::size_t rows, std::size_t features, const SvmOptions& options) {
  const std::size_t values = rows * (precomputes_kernel(rows, features, options) ? rows : features);
  const std::size_t kernel_cache =
      std::min(rows * rows * sizeof(float), static_cast<std::size_t>(cache_megabytes) << 20U);
  return values * (sizeof(svm_node) + sizeof(float)) + kernel_cache;
}

Scorer kernel_scorer(const Value& model) {
  return [distances = Distances(model.arrays.at("vectors")),
          coefficients = model.arrays.at("coefficients").to_vector<float>(),
          gamma = model.details.at("gamma").get<double>(),
          offset = model.details.at("offset").get<double>()](std::span<const float> row) {
    const std::vector<float> squared = distances.squared_from(row);
    double margin = offset;
    for (std::size_t i = 0; i < squared.size(); ++i) {
      margin += coefficients[i] * std::exp(-gamma * squared[i]);
    }
    return squash(margin);
  };
}

std::string svm_version() { return std::to_string(libsvm_version); }

}  // namespace morphflow
