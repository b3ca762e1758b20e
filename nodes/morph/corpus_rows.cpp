#include "nodes/morph/corpus_rows.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <set>

#include <boost/algorithm/string/case_conv.hpp>

#include "nodes/corpus/listing.hpp"
#include "nodes/corpus/split.hpp"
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
        sides_(given_sides(photos_, people_)),
        folds_(deal_folds(photos_, people_, protocol.folds, protocol.seed)) {}

  std::vector<Row> plan() {
    for (std::size_t i = 0; i < photos_.size(); ++i) {
      add({photos_[i]}, "", place_of(i));
    }
    const std::size_t bona_fide = rows_.size();
    for (const auto& [place, candidates] : candidates_by_place()) {
      for (const auto& [host, guest] : pair_look_alikes(candidates, protocol_.partners)) {
        for (const std::string& tool : protocol_.tools) {
          add({host, guest}, tool, place);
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
  // Only people of one place are morphed together.
  struct Place {
    std::size_t fold;
    std::string dataset;
    std::string split;

    auto operator<=>(const Place&) const = default;
  };

  [[nodiscard]] Place place_of(std::size_t photo) const {
    const std::size_t person = people_.in_row(photo).front();
    const std::size_t fold = folds_.parts[person].value_or(0);
    const auto training_folds = std::lround(training_share * static_cast<double>(protocol_.folds));
    const char* by_fold = std::cmp_less(fold, training_folds) ? "train" : "test";
    const std::optional<std::size_t> side = sides_[person];
    return {.fold = fold, .dataset = (*photos_[photo])["dataset"], .split = side ? side_names.at(*side) : by_fold};
  }

  // One document of each person.
  [[nodiscard]] std::map<Place, std::vector<Candidate>> candidates_by_place() const {
    std::vector<std::size_t> order(photos_.size());
    std::ranges::iota(order, 0);
    std::ranges::sort(order, {}, [&](std::size_t photo) { return photos_[photo]->id; });
    std::map<Place, std::vector<Candidate>> groups;
    std::set<std::size_t> taken;
    for (const std::size_t i : order) {
      const Row& photo = *photos_[i];
      const std::size_t person = people_.in_row(i).front();
      if (is_live(photo) || !photo.failure.empty() || taken.contains(person)) {
        continue;
      }
      if (auto landmarks = morphable_landmarks(photo)) {
        groups[place_of(i)].push_back({.row = photos_[i], .landmarks = std::move(*landmarks)});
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

  void add(const Rows& parents, const std::string& tool, const Place& place) {
    const Row& first = *parents.front();
    const Row& second = *parents.back();
    const bool is_pair = parents.size() == 2;
    const std::string role = is_live(first) ? "live" : "document";
    const std::string folder = is_live(first) ? "live" : "documents";
    const std::string name = is_pair ? subject_of(first) + "_" + subject_of(second) : subject_of(first);
    Attributes attributes{{"path", unused_path(is_pair ? "morphs/" + tool : folder, name)},
                          {"label", is_pair ? "morph" : "bonafide"},
                          {"subject", subject_of(first)},
                          {"subject2", is_pair ? subject_of(second) : ""},
                          {"role", role},
                          {"tool", tool},
                          {"dataset", first["dataset"]},
                          {"population", first["population"] == second["population"] ? first["population"] : ""},
                          {"fold", folds_.names[place.fold]},
                          {"split", place.split}};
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
  Parts sides_;
  Folding folds_;
  std::map<std::string, std::size_t> copies_;
  std::vector<Row> rows_;
};

}  // namespace

std::vector<Row> plan_morph_corpus(const Rows& photos, const MorphProtocol& protocol, Planning& planning) {
  Rows bona_fide = with_listed_live_photos(photos);
  if (const auto morphs = std::erase_if(bona_fide, [](const RowPtr& row) { return is_morph(*row); }); morphs > 0) {
    planning.note(fmt::format("{} rows are morphs already, and are left out.", morphs));
  }
  if (std::ranges::any_of(bona_fide, [](const RowPtr& row) { return row->people.empty(); })) {
    planning.note("Photos without a subject are each taken to be of another person.");
  }
  return CorpusPlanner(std::move(bona_fide), protocol).plan();
}

}  // namespace morphflow
