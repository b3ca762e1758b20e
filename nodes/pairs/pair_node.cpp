#include "engine/graph/declaration.hpp"
#include "nodes/corpus/trial.hpp"
#include "nodes/pairs/pairing.hpp"

namespace morphflow {
namespace {

class Pair final : public RowsNode {
 public:
  static void declare(Declaration<Pair>& node) {
    node.describe(
        "Makes the trials of a differential detector: a document and a trusted photo. It follows the manifest's `live` "
        "column, and otherwise pairs each document with the live photos of its people, or else with their other "
        "documents. A morph meets its own sources only if there is no other photo.",
        "pairs: {type: pair, in: corpus}");
    node.rows("in", &Pair::in_, "Photos.");
    node.param("per_person", &Pair::most_, "The most trusted photos of one person that a document is paired with.")
        .between(1, 1000)
        .or_default(Pairing::usual_most);
    node.gives(Kind{});
  }

  std::vector<RowSet> make_rows(Planning& planning) override {
    auto [pairs, lone_bona_fide, lone_morphs, with_sources] = make_pairs(*in_.rows, most_);
    if (pairs.empty()) {
      throw InputError("no pair can be made: the manifest needs a `live` column, or a `subject` with two photos")
          .at("in");
    }
    const auto attacks = std::ranges::count_if(pairs, [](const RowPtr& pair) { return is_morph(*pair); });
    std::string note = fmt::format("Pairs: {} bona fide, {} morphs.", std::ssize(pairs) - attacks, attacks);
    if (lone_bona_fide + lone_morphs > 0) {
      note += fmt::format(" Left out: {} people with one photo, and {} morphs with no photo of a contributor.",
                          lone_bona_fide, lone_morphs);
    }
    if (with_sources > 0) {
      note += fmt::format(" {} morphs have no live photo, and are paired with their own sources.", with_sources);
    }
    planning.note(std::move(note));
    return {{.rows = std::move(pairs)}};
  }

 private:
  Input in_;
  std::size_t most_ = 0;
};

const Registration<Pair> registration("pair");

}  // namespace
}  // namespace morphflow
