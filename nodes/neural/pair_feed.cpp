#include "nodes/neural/pair_feed.hpp"

#include <unordered_map>

#include <opencv2/core.hpp>

#include "engine/data/value.hpp"
#include "nodes/corpus/trial.hpp"
#include "nodes/neural/network_value.hpp"

namespace morphflow {

std::vector<neural::Pair> PairFeed::enlist(const Rows& pairs) {
  const std::size_t first = photos_.size();
  std::unordered_map<Digest, std::size_t> numbers;
  const auto number_of = [&](const RowPtr& photo) {
    const auto [found, is_new] = numbers.try_emplace(photo->id, photos_.size());
    if (is_new) {
      photos_.push_back(photo);
    }
    return found->second;
  };
  std::vector<neural::Pair> numbered;
  for (const RowPtr& pair : pairs) {
    numbered.push_back(
        {.document = number_of(pair->parents[0]), .live = number_of(pair->parents[1]), .is_attack = is_morph(*pair)});
  }
  moments_.resize(photos_.size());
  reader_.visit(input_, std::span(photos_).subspan(first), 0, [&](std::size_t index, const Tensor& planes) {
    for (std::size_t channel = 0; channel < planes.shape()[0]; ++channel) {
      const auto values = planes.slice<float>(channel);
      cv::Scalar mean;
      cv::Scalar deviation;
      cv::meanStdDev(cv::_InputArray(values.data(), static_cast<int>(values.size())), mean, deviation);
      moments_[first + index].push_back({.mean = mean[0], .variance = deviation[0] * deviation[0]});
    }
  });
  std::erase_if(numbered, [&](const neural::Pair& pair) {
    return moments_[pair.document].empty() || moments_[pair.live].empty();
  });
  for (const bool is_attack : {false, true}) {
    if (!std::ranges::contains(numbered, is_attack, &neural::Pair::is_attack)) {
      throw RunError("all the {} pairs of one side have failed", is_attack ? "morph" : "bona fide");
    }
  }
  return numbered;
}

void PairFeed::standardise(neural::Model& model) const {
  model.means.clear();
  model.scales.clear();
  for (std::size_t channel = 0; channel < input_.layout.shape[0]; ++channel) {
    double count = 0;
    double sum = 0;
    double squares = 0;
    for (const std::vector<Moments>& photo : moments_) {
      if (!photo.empty()) {
        count += 1;
        sum += photo[channel].mean;
        squares += photo[channel].variance + photo[channel].mean * photo[channel].mean;
      }
    }
    const double mean = sum / count;
    const double variance = squares / count - mean * mean;
    model.means.push_back(static_cast<float>(mean));
    model.scales.push_back(variance > 1e-12 ? static_cast<float>(1 / std::sqrt(variance)) : 0);
  }
}

void PairFeed::load(std::span<const std::size_t> photos, std::uint64_t draw, const Sink& sink) {
  Rows rows;
  std::ranges::transform(photos, std::back_inserter(rows), [&](std::size_t photo) { return photos_[photo]; });
  const std::vector<bool> loaded = reader_.visit(
      input_, rows, draw, [&](std::size_t index, const Tensor& photo) { sink(index, photo.values<float>()); });
  if (const auto lost = std::ranges::find(loaded, false); lost != loaded.end()) {
    throw RunError("{} failed in the middle of the training; run again to resume it",
                   rows[lost - loaded.begin()]->name());
  }
}

void PairFeed::report(const neural::Step& step) {
  std::string remark = fmt::format("epoch {}, loss {:.4f}", step.history.size() + 1, step.loss);
  if (!step.history.empty()) {
    remark += fmt::format(", validation {:.4f}", step.history.back().validation_loss);
  }
  reader_.journal().report(step.done, step.total, std::move(remark));
}

void PairFeed::save(const neural::Arrays& checkpoint) { reader_.journal().save({.arrays = to_tensors(checkpoint)}); }

}  // namespace morphflow
