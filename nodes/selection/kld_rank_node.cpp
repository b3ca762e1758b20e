#include <numeric>

#include "engine/data/value.hpp"
#include "nodes/corpus/groups.hpp"
#include "nodes/corpus/trial.hpp"
#include "nodes/learning/supervised.hpp"
#include "nodes/selection/kld.hpp"
#include "nodes/selection/ranking.hpp"

namespace morphflow {
namespace {

class KldRank final : public SupervisedFit {
 public:
  static void declare(Declaration<KldRank>& node) {
    node.describe(
        "Ranks bands by the Kullback-Leibler divergence between normals fitted to their bona fide and morph entropies. "
        "Each group's divergences are centred, and then averaged over the groups.",
        "ranking: {type: kld_rank, in: entropy, rows: split.train, per: dataset}");
    declare_features(node);
    node.param("per", &KldRank::per_,
               "The column that makes the groups. If none has two rows of each class, all rows are one.")
        .or_default("dataset");
    node.choice("direction", &KldRank::direction_,
                {{"bonafide_to_morph", KldDirection::bona_fide_to_morph},
                 {"morph_to_bonafide", KldDirection::morph_to_bona_fide},
                 {"sum", KldDirection::both}},
                "KL(bona fide, morph), the reverse, or their sum.");
    node.gives(kinds::ranking);
  }

  void depend(Dependencies& dependencies) const override {
    dependencies.reads.attributes.insert(known_column(*in_.rows, per_, "per"));
  }

  [[nodiscard]] Layout layout() const override { return Ranking::describe(in_.layout, in_.layout.shape[0]); }

  [[nodiscard]] Value fit(Reader& reader) const override {
    const TrainingSet training = read_training_set(reader);
    Texts names;
    std::vector<std::vector<double>> per_group;
    for (auto& [name, members] : usable_groups(training)) {
      const auto morphs =
          std::ranges::stable_partition(members, [&](std::size_t row) { return training.labels[row] == 0; });
      names.push_back(name);
      per_group.push_back(divergences(fit_normals(training.features, {members.begin(), morphs.begin()}),
                                      fit_normals(training.features, morphs), direction_));
    }
    Value value = Ranking::by_score("kld", combine_divergences(per_group), in_.layout.shape[0]).to_value(in_.layout);
    value.details["groups"] = names;
    value.details["divergences"] = per_group;
    return value;
  }

 private:
  [[nodiscard]] std::vector<Group> usable_groups(const TrainingSet& training) const {
    std::vector<Group> groups = group_by(training.rows, column_name(per_));
    std::erase_if(groups, [&](const Group& group) {
      const auto morphs =
          std::ranges::count_if(group.members, [&](std::size_t row) { return training.labels[row] == 1; });
      return morphs < 2 || std::ssize(group.members) - morphs < 2;
    });
    if (groups.empty()) {
      Group& all = groups.emplace_back("all", std::vector<std::size_t>(training.rows.size()));
      std::ranges::iota(all.members, 0);
    }
    return groups;
  }

  std::string per_;
  KldDirection direction_{};
};

const Registration<KldRank> registration("kld_rank");

}  // namespace
}  // namespace morphflow
