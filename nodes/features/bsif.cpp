#include "nodes/features/bsif.hpp"

#include <opencv2/imgproc.hpp>

#include "engine/data/errors.hpp"

namespace morphflow {
namespace {

constexpr int max_rounds = 300;
constexpr double settled_within = 1e-6;
// A flat patch must give 0, whichever way the sum of a filter's weights rounds.
constexpr float least_response = 1e-3F;

cv::Mat1d nearest_rotation(const cv::Mat1d& matrix) {
  const cv::SVD parts(matrix);
  return cv::Mat(parts.u * parts.vt);
}

// Hyvärinen's fixed-point step with tanh, on whitened rows.
cv::Mat1d ica_step(const cv::Mat1d& white, const cv::Mat1d& rotation) {
  cv::Mat1d responses = cv::Mat(white * rotation.t());
  std::ranges::for_each(std::span(responses[0], responses.total()), [](double& value) { value = std::tanh(value); });
  cv::Mat1d slopes;
  cv::reduce(1 - responses.mul(responses), slopes, 0, cv::REDUCE_SUM);
  return nearest_rotation(cv::Mat(responses.t() * white - cv::Mat::diag(slopes) * rotation));
}

}  // namespace

cv::Mat1f independent_filters(const cv::Mat1f& patches, int count, Random& random) {
  cv::Mat1d centred;
  patches.convertTo(centred, CV_64F);
  for (int row = 0; row < centred.rows; ++row) {
    centred.row(row) -= cv::mean(centred.row(row));
  }
  const cv::PCA components(centred, cv::noArray(), cv::PCA::DATA_AS_ROW, count);
  const cv::Mat1d variances = components.eigenvalues;
  if (variances.rows < count || variances(count - 1) <= 1e-9 * variances(0)) {
    throw RunError("the faces have too little texture for {} filters", count);
  }
  cv::Mat1d scales;
  cv::pow(variances, -0.5, scales);
  const cv::Mat1d white = cv::Mat(components.project(centred) * cv::Mat::diag(scales));

  cv::Mat1d rotation(count, count);
  std::generate_n(rotation[0], rotation.total(), [&] { return random.normal(); });
  rotation = nearest_rotation(rotation);
  for (int round = 0; round < max_rounds; ++round) {
    const cv::Mat1d before = std::exchange(rotation, ica_step(white, rotation));
    if (cv::norm(cv::abs(cv::Mat(rotation * before.t()).diag()) - 1, cv::NORM_INF) < settled_within) {
      break;
    }
  }
  return cv::Mat(rotation * cv::Mat::diag(scales) * components.eigenvectors);
}

cv::Mat1w bsif_codes(const cv::Mat1b& image, const cv::Mat1f& filters) {
  const int side = static_cast<int>(std::lround(std::sqrt(filters.cols)));
  const int margin = side / 2;
  cv::Mat1b padded;
  cv::copyMakeBorder(image, padded, margin, margin, margin, margin, cv::BORDER_WRAP);
  const cv::Mat1f values = cv::Mat(padded);
  cv::Mat1w codes(image.size(), 0);
  cv::Mat1f responses;
  for (int bit = 0; bit < filters.rows; ++bit) {
    cv::filter2D(values(cv::Rect({margin, margin}, image.size())), responses, CV_32F,
                 filters.row(bit).reshape(1, side));
    std::transform(codes[0], codes[0] + codes.total(), responses[0], codes[0], [&](ushort code, float response) {
      return static_cast<ushort>(code | (response > least_response ? 1U << bit : 0U));
    });
  }
  return codes;
}

}  // namespace morphflow
