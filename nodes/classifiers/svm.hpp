#pragma once

#include <cstdint>
#include <string>

#include "engine/data/tensor.hpp"
#include "nodes/classifiers/scorer.hpp"

namespace morphflow {

struct Value;

struct SvmOptions {
  // The RBF kernel's exp(-gamma x squared distance); 0 for the linear kernel.
  double gamma = 0;
  double cost = 1;
  // Up to this many rows, or as many as there are features, all kernel values are computed beforehand by BLAS.
  std::size_t precompute_rows = 5000;
};

// A soft-margin SVM by LIBSVM: a model for linear_scorer() or kernel_scorer().
Value fit_svm(const Tensor& features, std::span<const std::uint8_t> labels, double morph_weight,
              const SvmOptions& options);

// What fit_svm() holds beside the features.
std::size_t svm_bytes(std::size_t rows, std::size_t features, const SvmOptions& options);

Scorer kernel_scorer(const Value& model);

std::string svm_version();

}  // namespace morphflow
