#include "detector/saved_detector.hpp"

#include <cmath>

#include "nodes/assets/assets.hpp"
#include "nodes/face/landmarks.hpp"
#include "nodes/kinds.hpp"

namespace morphflow {

SavedDetector::SavedDetector(const std::filesystem::path& path)
    : file_(DetectorFile::read(path)), no_cache_({}, [](const std::string&) {}) {
  std::ranges::for_each(file_.models, offer_model_file);
  try {
    bind();
  } catch (const std::exception& error) {
    throw InputError("cannot use the detector {}: {}", path.string(), error.what());
  }
}

void SavedDetector::bind() {
  Graph graph = file_.slice.graph({{Slice::input, {{"type", "given_photos"}}}});
  if (graph.stop_at(std::string(Slice::output)).kind != kinds::decisions) {
    throw InputError("it ends in no decision");
  }
  std::ranges::for_each(graph.nodes, [](GraphNode& node) { node.is_cached = false; });
  plan_ = make_plan(std::move(graph), no_cache_, {.will_run = false, .fitted = &file_.slice.fitted});
  state_ = std::make_unique<RunState>(plan_, no_cache_, nullptr, nullptr, false);
  for (const Fit& fit : plan_.fits) {
    if (fit.given == nullptr) {
      throw InputError("it has no value for '{}'", fit.name());
    }
    state_->load(fit);
    footprint_.merge(fit.given->footprint);
  }
  chain_ = std::make_unique<Chain>(*state_);
  for (const Column& column : plan_.columns) {
    links_.push_back(&chain_->link(column));
    is_differential_ |= std::ranges::any_of(column.wires, [](const Wire& wire) { return wire.port->reads_parents; });
  }
}

std::vector<Verdict> SavedDetector::judge(std::span<const RowPtr> trials) const {
  Evaluation evaluation = this->evaluation();
  std::vector<Verdict> verdicts;
  for (const auto& [trial, cell] : std::views::zip(trials, evaluation.get(output(), trials))) {
    std::string smallness = smallness_of(document_of(trial), evaluation);
    if (smallness.empty() && is_differential_) {
      smallness = smallness_of(trial->parents.back(), evaluation);
      smallness.insert(0, smallness.empty() ? "" : "the live photo: ");
    }
    if (!smallness.empty()) {
      verdicts.push_back({.decision = Decision::too_small, .reason = std::move(smallness)});
    } else if (cell.failure) {
      verdicts.push_back({.reason = cell.failure->reason});
    } else {
      const auto found = cell.tensor.values<float>();
      verdicts.push_back({.decision = found[0] >= found[1] ? Decision::morph : Decision::bona_fide,
                          .score = found[0],
                          .threshold = found[1]});
    }
  }
  return verdicts;
}

std::string SavedDetector::smallness_of(const RowPtr& photo, Evaluation& evaluation) const {
  const int least = file_.least_eye_distance;
  // A face is twice as wide as its eyes are apart.
  if (const Cell whole = evaluation.get(*links_.front(), {&photo, 1}).front(); !whole.failure) {
    if (const Shape& shape = whole.tensor.shape(); std::cmp_less(std::min(shape[0], shape[1]), 2 * least)) {
      return fmt::format("{} x {} pixels cannot hold a face whose eyes are {} pixels apart", shape[1], shape[0], least);
    }
  }
  const auto eyes =
      std::ranges::find(links_, kinds::eyes, [](const Link* link) { return link->column->declared->kind; });
  if (eyes == links_.end()) {
    return {};
  }
  const Cell found = evaluation.get(**eyes, {&photo, 1}).front();
  if (found.failure) {
    return {};
  }
  const double distance = eye_distance(eyes_in(found.tensor));
  return distance >= least
             ? ""
             : fmt::format("its eyes are {} pixels apart, and the detector needs {}", std::floor(distance), least);
}

}  // namespace morphflow
