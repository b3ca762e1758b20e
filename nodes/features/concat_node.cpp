#include <unordered_set>

#include "engine/graph/declaration.hpp"
#include "nodes/kinds.hpp"

namespace morphflow {
namespace {

class Concat final : public MapNode {
 public:
  static void declare(Declaration<Concat>& node) {
    node.describe(
        "Joins features end to end. A name that is already taken gets the number of its input, as 2:LH_LL_HH.",
        "fusion: {type: concat, in: [raw, shape, texture]}");
    node.input("in", &Concat::in_, {kinds::features}, "The parts, in order.");
    node.not_cached();
  }

  [[nodiscard]] Layout layout() const override {
    if (!std::ranges::all_of(in_, [](const Input& part) { return part.layout.entries != nullptr; })) {
      return {.shape = {length()}};
    }
    std::vector<Entry> entries;
    std::unordered_set<std::string> taken;
    for (std::size_t part = 0; part < in_.size(); ++part) {
      for (Entry entry : *in_[part].layout.entries) {
        while (!taken.insert(entry.name).second) {
          entry.name = fmt::format("{}:{}", part + 1, entry.name);
        }
        entries.push_back(std::move(entry));
      }
    }
    return Layout::features(std::move(entries));
  }

  [[nodiscard]] Tensor map(const Sample& sample) const override {
    Tensor joined = Tensor::of<float>({length()});
    auto next = joined.values<float>().begin();
    for (const Input& part : in_) {
      next = std::ranges::copy(sample[part].values<float>(), next).out;
    }
    return joined;
  }

 private:
  [[nodiscard]] std::size_t length() const {
    std::size_t length = 0;
    std::ranges::for_each(in_, [&](const Input& part) { length += part.layout.shape[0]; });
    return length;
  }

  std::vector<Input> in_;
};

const Registration<Concat> registration("concat");

}  // namespace
}  // namespace morphflow
