#include "detector/heat_map.hpp"

#include <opencv2/imgproc.hpp>

#include "nodes/image/image.hpp"
#include "nodes/kinds.hpp"
#include "nodes/vision/module.hpp"

namespace morphflow {
namespace {

// The log of the odds at which a patch has its full colour.
constexpr float full_evidence = 12;
// The parts that are hidden in turn, along each side.
constexpr int parts = 8;
constexpr float opacity = 0.65F;
constexpr int picture_width = 384;

Tensor tensor_of(const Link& link, const RowPtr& row, Evaluation& evaluation) {
  const Cell cell = evaluation.get(link, {&row, 1}).front();
  if (cell.failure) {
    throw RunError("there is no heat map of {}: {}", row->name(), cell.failure->reason);
  }
  return cell.tensor;
}

// Empty if the detector judges no patches. This and the next give -1 to 1.
cv::Mat1f patch_evidence(const SavedDetector& detector, const RowPtr& document, Evaluation& evaluation) {
  cv::Mat1f sum;
  float count = 0;
  for (const Link* link : detector.links()) {
    if (link->column->declared->kind != kinds::evidence) {
      continue;
    }
    const Tensor evidence = tensor_of(*link, document, evaluation);
    cv::Mat1f own = cv::Mat1f(evidence.to_vector<float>(), true).reshape(1, static_cast<int>(evidence.shape()[1]));
    cv::resize(own, own, sum.empty() ? own.size() : sum.size());
    sum = sum.empty() ? own : cv::Mat1f(sum + own);
    ++count;
  }
  return sum.empty() ? sum : cv::Mat1f(sum / (count * full_evidence));
}

// A part is hidden under its own mean colour.
cv::Mat1f hidden_parts(const SavedDetector& detector, const Link& aligned, const RowPtr& trial,
                       Evaluation& evaluation) {
  const RowPtr document = detector.document_of(trial);
  const Tensor face = tensor_of(aligned, document, evaluation);
  const cv::Size size = as_mat(face).size();
  const auto corner = [&](int x, int y) { return cv::Point(x * size.width / parts, y * size.height / parts); };
  Rows variants;
  for (int part = 0; part < parts * parts; ++part) {
    const Tensor hidden = to_tensor(as_mat(face));
    const auto [y, x] = std::div(part, parts);
    cv::Mat area = as_mat(hidden)(cv::Rect(corner(x, y), corner(x + 1, y + 1)));
    area.setTo(cv::mean(area));
    const auto copy = std::make_shared<const Row>(*document);
    evaluation.assume(aligned, *copy, hidden);
    const Row pair{.parents = {copy, detector.is_differential() ? trial->parents.back() : nullptr}};
    variants.push_back(detector.is_differential() ? std::make_shared<const Row>(pair) : copy);
  }
  const float whole = tensor_of(detector.output(), trial, evaluation).values<float>()[0];
  cv::Mat1f falls(parts, parts);
  std::ranges::transform(evaluation.get(detector.output(), variants), falls.begin(),
                         [&](const Cell& cell) { return cell.failure ? 0 : whole - cell.tensor.values<float>()[0]; });
  cv::normalize(falls, falls, 1, 0, cv::NORM_INF);
  return falls;
}

std::string coloured(const cv::Mat& face, const cv::Mat1f& heat) {
  const cv::Vec3f red(30, 40, 230);
  const cv::Vec3f blue(220, 110, 30);
  const cv::Size size(picture_width, picture_width * face.rows / face.cols);
  cv::Mat1b grey;
  face.channels() == 3 ? cv::cvtColor(face, grey, cv::COLOR_RGB2GRAY) : face.copyTo(grey);
  cv::resize(grey, grey, size, 0, 0, cv::INTER_CUBIC);
  cv::Mat1f smooth;
  cv::resize(heat, smooth, size);
  cv::Mat3b picture(size);
  std::ranges::transform(grey, smooth, picture.begin(), [&](std::uint8_t level, float value) {
    const float share = opacity * std::min(std::abs(value), 1.0F);
    return cv::Vec3b((1 - share) * cv::Vec3f::all(level) + share * (value > 0 ? red : blue));
  });
  return vision().png(picture);
}

}  // namespace

std::string heat_map_png(const SavedDetector& detector, const RowPtr& trial) {
  const auto aligned =
      std::ranges::find(detector.links(), "align", [](const Link* link) { return link->column->spec().type; });
  if (aligned == detector.links().end()) {
    throw RunError("this detector aligns no face, so it has no heat map");
  }
  const RowPtr document = detector.document_of(trial);
  Evaluation evaluation = detector.evaluation();
  const Tensor face = tensor_of(**aligned, document, evaluation);
  const cv::Mat1f evidence = patch_evidence(detector, document, evaluation);
  return coloured(as_mat(face), evidence.empty() ? hidden_parts(detector, **aligned, trial, evaluation) : evidence);
}

}  // namespace morphflow
