#include "nodes/morph/corpus_rows.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include <boost/algorithm/string/case_conv.hpp>

#include "nodes/corpus/people.hpp"
#include "nodes/corpus/trial.hpp"
#include "nodes/morph/look_alikes.hpp"

namespace morphflow {
namespace {

// Three folds of five.
constexpr double training_share = 0.6;

// A photo that names nobody is taken to be of a person of its own, named after its content.
std::string subject_of(const Row& photo) {
  return photo["subject"].empty() ? "photo-" + photo.id.hex().substr(0, 12) : photo["subject"];
}

class CorpusPlanner {
 public:
  CorpusPlanner(Rows photos, const MorphProtocol& protocol)
      : photos_(std::move(photos)),
        protocol_(protocol),
        people_(photos_),
        folds_(deal(photos_, people_, {}, std::vector<double>(protocol.folds, 1), protocol.seed)) {}

  std::vector<Row> plan() {
    for (std::size_t i = 0; i < photos_.size(); ++i) {
      add({photos_[i]}, "", fold_of(i));
    }
    const std::size_t bona_fide = rows_.size();
    for (const auto& [group, candidates] : candidates_by_fold()) {
      for (const auto& [host, guest] : pair_look_alikes(candidates, protocol_.partners)) {
        for (const std::string& tool : protocol_.tools) {
          add({host, guest}, tool, group.first);
        }
      }
    }
    if (rows_.size() == bona_fide) {
      throw InputError(
          "no fold has two people with 68 or 189 landmarks each; a manifest names these in a `landmarks` column, "
          "and `find_landmarks` finds them");
    }
    return std::move(rows_);
  }

 private:
  [[nodiscard]] std::size_t fold_of(std::size_t photo) const {
    return folds_[people_.in_row(photo).front()].value_or(0);
  }

  // One document of each person, by fold and dataset.
  [[nodiscard]] std::map<std::pair<std::size_t, std::string>, std::vector<Candidate>> candidates_by_fold() const {
    std::vector<std::size_t> order(photos_.size());
    std::ranges::iota(order, 0);
    std::ranges::sort(order, {}, [&](std::size_t photo) { return photos_[photo]->id; });
    std::map<std::pair<std::size_t, std::string>, std::vector<Candidate>> groups;
    std::set<std::size_t> taken;
    for (const std::size_t i : order) {
      const Row& photo = *photos_[i];
      const std::size_t person = people_.in_row(i).front();
      if (is_live(photo) || !photo.failure.empty() || taken.contains(person)) {
        continue;
      }
      if (auto landmarks = morphable_landmarks(photo)) {
        groups[{fold_of(i), photo["dataset"]}].push_back({.row = photos_[i], .landmarks = std::move(*landmarks)});
        taken.insert(person);
      }
    }
    return groups;
  }

  // The photo's own row reports what is wrong with them, when it is mapped.
  [[nodiscard]] std::optional<Landmarks> morphable_landmarks(const Row& photo) const {
    if (protocol_.finds_landmarks && !has_landmarks(photo)) {
      return Landmarks();
    }
    try {
      Landmarks landmarks = landmarks_of(photo);
      eyes_of(landmarks);
      face_outline(landmarks);
      return landmarks;
    } catch (const std::runtime_error&) {
      return std::nullopt;
    }
  }

  void add(const Rows& parents, const std::string& tool, std::size_t fold) {
    const Row& first = *parents.front();
    const Row& second = *parents.back();
    const bool is_pair = parents.size() == 2;
    const std::string role = is_live(first) ? "live" : "document";
    const std::string folder = is_live(first) ? "live" : "documents";
    const std::string name = is_pair ? subject_of(first) + "_" + subject_of(second) : subject_of(first);
    const auto training_folds = std::lround(training_share * static_cast<double>(protocol_.folds));
    Attributes attributes{{"path", unused_path(is_pair ? "morphs/" + tool : folder, name)},
                          {"label", is_pair ? "morph" : "bonafide"},
                          {"subject", subject_of(first)},
                          {"subject2", is_pair ? subject_of(second) : ""},
                          {"role", role},
                          {"tool", tool},
                          {"dataset", first["dataset"]},
                          {"population", first["population"] == second["population"] ? first["population"] : ""},
                          {"fold", std::to_string(fold + 1)},
                          {"split", std::cmp_less(fold, training_folds) ? "train" : "test"}};
    for (const auto& [column, value] : first.attributes) {
      if (!is_standard_column(column)) {
        attributes.set(column, second[column] == value ? value : "");
      }
    }
    Row trial = make_trial(std::move(attributes), name);
    Row& row = rows_.emplace_back(Row::child_of(parents, digest_of("morph", tool, role)));
    row.attributes = std::move(trial.attributes);
    row.people = std::move(trial.people);
  }

  // Subject ids may hold any text, and some file systems ignore case.
  std::string unused_path(const std::string& folder, std::string name) {
    std::ranges::replace_if(
        name, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '_' && letter != '-'; }, '-');
    const std::string stem = folder + "/" + name.substr(0, 120);
    const std::size_t copy = ++copies_[boost::to_lower_copy(stem)];
    return copy == 1 ? stem + ".jpg" : fmt::format("{}.{}.jpg", stem, copy);
  }

  Rows photos_;
  const MorphProtocol& protocol_;
  People people_;
  Parts folds_;
  std::map<std::string, std::size_t> copies_;
  std::vector<Row> rows_;
};

}  // namespace

std::vector<Row> plan_morph_corpus(const Rows& photos, const MorphProtocol& protocol, Planning& planning) {
  Rows bona_fide;
  std::ranges::copy_if(photos, std::back_inserter(bona_fide), [](const RowPtr& row) { return !is_morph(*row); });
  if (bona_fide.size() < photos.size()) {
    planning.note(fmt::format("{} rows are morphs already, and are left out.", photos.size() - bona_fide.size()));
  }
  if (std::ranges::any_of(bona_fide, [](const RowPtr& row) { return row->people.empty(); })) {
    planning.note("Photos without a subject are each taken to be of another person.");
  }
  return CorpusPlanner(std::move(bona_fide), protocol).plan();
}

}  // namespace morphflow
