#include <ranges>

#include "engine/data/value.hpp"
#include "engine/graph/declaration.hpp"
#include "nodes/kinds.hpp"
#include "nodes/report/figure.hpp"
#include "nodes/report/render.hpp"
#include "nodes/selection/ranking.hpp"
#include "nodes/wavelet/packets.hpp"

namespace morphflow {
namespace {

// Deeper trees have too many leaves for a page.
constexpr int deepest_tree = 3;

// 0 if these are not the grey bands of a tree that can be drawn.
int levels_of(const Layout& ranking) {
  for (int levels = 1; levels <= deepest_tree; ++levels) {
    if (ranking.entries && ranking.names() == band_names(levels)) {
      return levels;
    }
  }
  return 0;
}

struct Tree {
  std::string title{};
  std::string caveat{};
  int levels = 0;
  // Best first.
  Texts chosen{};

  // Each band is a box above those that it is split into. Places are counted in leaves.
  [[nodiscard]] std::string svg() const {
    const std::size_t leaves = band_names(levels).size();
    auto boxes = nlohmann::json::array();
    for (int level = 1; level <= levels; ++level) {
      const Texts names = band_names(level);
      for (std::size_t i = 0; i < names.size(); ++i) {
        const auto rank = std::ranges::find(chosen, names[i]);
        boxes.push_back({{"name", names[i]},
                         {"filter", names[i].substr(names[i].size() - 2)},
                         {"level", level},
                         {"first", i * leaves / names.size()},
                         {"leaves", leaves / names.size()},
                         {"rank", rank == chosen.end() ? 0 : rank - chosen.begin() + 1}});
      }
    }
    return render("band_tree.svg",
                  {{"title", title}, {"caveat", caveat}, {"levels", levels}, {"leaves", leaves}, {"boxes", boxes}});
  }
};

class BandTree final : public OutputNode {
 public:
  static void declare(Declaration<BandTree>& node) {
    node.describe("Draws the tree of wavelet bands with the best of a ranking marked, for the report.",
                  "tree: {type: band_tree, in: ranking, count: 22}");
    node.input("in", &BandTree::ranking_, {kinds::ranking}, "Of the bands of a grey face, at up to 3 levels.");
    node.param("count", &BandTree::count_, "How many are marked.").between(1, 1e9).or_default(22);
  }

  void check() const override {
    if (levels_of(ranking_.layout) == 0) {
      throw InputError("this is not a ranking of all bands of a grey face, at up to {} levels", deepest_tree).at("in");
    }
  }

  void write(Reader& /*reader*/, Writer& writer) const override {
    Tree tree{.levels = levels_of(ranking_.layout)};
    const Ranking ranking = Ranking::from(*ranking_.value);
    std::ranges::transform(ranking.entries | std::views::take(count_), std::back_inserter(tree.chosen), &Entry::name);
    tree.title = fmt::format("The best {} bands", tree.chosen.size());
    writer.publish(Figure::of(std::move(tree), "Band tree",
                              "Each band stands above the four that it is split into. LL is dropped after level 1. The "
                              "chosen bands are filled, with their ranks below them."));
  }

 private:
  Input ranking_;
  std::ptrdiff_t count_ = 0;
};

const Registration<BandTree> registration("band_tree");

}  // namespace
}  // namespace morphflow
