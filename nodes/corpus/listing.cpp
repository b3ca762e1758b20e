#include "nodes/corpus/listing.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "nodes/corpus/trial.hpp"

namespace morphflow {
namespace {

std::string failure_of(const RowFile& photo) {
  static const Digest empty = Digest::of("");
  if (!photo.problem.empty()) {
    return "cannot read the file: " + photo.problem;
  }
  return photo.digest == empty ? "the file is empty" : "";
}

Digest id_of(const Row& line, const char* attribute) {
  const RowFile& photo = *line.file(attribute);
  return failure_of(photo).empty() ? photo.digest : digest_of("unreadable", line["dataset"], line[attribute]);
}

std::string both(const Row& a, const Row& b) {
  return a.name() == b.name() ? a.name() + " is listed twice" : a.name() + " and " + b.name() + " are the same photo";
}

void check_labels(const std::vector<Row>& lines) {
  std::unordered_map<Digest, const Row*> labelled;
  for (const Row& line : lines) {
    if (!line["label"].empty()) {
      const Row& first = *labelled.try_emplace(line.id, &line).first->second;
      if (first["label"] != line["label"]) {
        throw InputError("{}, as {} and as {}", both(first, line), first["label"], line["label"]);
      }
    }
  }
  for (const Row& line : lines) {
    const auto live = line["live"].empty() ? labelled.end() : labelled.find(id_of(line, "live"));
    if (live != labelled.end() && (is_morph(*live->second) || live->first == line.id)) {
      throw InputError("the live photo of {} is {}", line.name(),
                       live->first == line.id ? "that photo itself" : "the morph " + live->second->name());
    }
  }
}

void check_agreement(const Row& first, const Row& line) {
  for (const char* column : {"split", "fold", "tool"}) {
    if (first[column] != line[column]) {
      throw InputError("{}, with the {} '{}' and '{}'", both(first, line), column, first[column], line[column]);
    }
  }
  if (!std::ranges::is_permutation(first.people, line.people)) {
    throw InputError("{}, with the subjects '{}' and '{}'", both(first, line), subjects_text(first),
                     subjects_text(line));
  }
}

// The photos that `live` columns name. Each shows whom its own line, a `live_subject` column or a bona fide trial says.
class LivePhotos {
 public:
  explicit LivePhotos(const std::vector<Row>& lines) {
    if (std::ranges::all_of(lines, [](const Row& line) { return line["live"].empty(); })) {
      return;
    }
    for (const Row& line : lines) {
      note_subject(line.id, is_morph(line) ? "" : line["subject"], line.name());
      if (!line["live"].empty()) {
        const bool shows_subject = line["live_subject"].empty() && !is_morph(line);
        note_subject(id_of(line, "live"), line[shows_subject ? "subject" : "live_subject"], line["live"]);
      }
    }
  }

  RowPtr of(const Row& line) {
    const Digest id = id_of(line, "live");
    RowPtr& photo = photos_[digest_of(id, line["dataset"])];
    if (!photo) {
      Row row = make_trial({{"path", line["live"]},
                            {"label", "bonafide"},
                            {"subject", subjects_[id]},
                            {"role", "live"},
                            {"dataset", line["dataset"]},
                            {"population", line["population"]}},
                           line.name());
      row.id = id;
      row.files.push_back(*line.file("live"));
      row.files.back().attribute = "path";
      row.failure = failure_of(row.files.back());
      photo = std::make_shared<const Row>(std::move(row));
    }
    return photo;
  }

 private:
  void note_subject(const Digest& photo, const std::string& subject, const std::string& name) {
    if (!subject.empty()) {
      const std::string& known = subjects_.try_emplace(photo, subject).first->second;
      if (known != subject) {
        throw InputError("{} is given as a photo of both '{}' and '{}'", name, known, subject);
      }
    }
  }

  std::unordered_map<Digest, std::string> subjects_;
  std::unordered_map<Digest, RowPtr> photos_;
};

// The lines of each photo, in the order in which the photos first appear.
std::vector<std::vector<Row*>> lines_by_photo(std::vector<Row>& lines) {
  std::unordered_map<Digest, std::size_t> places;
  std::vector<std::vector<Row*>> groups;
  for (Row& line : lines) {
    const auto [place, is_new] = places.try_emplace(digest_of(line.id, line["dataset"], is_live(line)), groups.size());
    (is_new ? groups.emplace_back() : groups[place->second]).push_back(&line);
  }
  return groups;
}

Row merge(std::vector<Row*> lines, LivePhotos& live_photos, std::vector<std::string>& repeated) {
  if (lines.size() == 1 && (*lines.front())["live"].empty()) {
    return std::move(*lines.front());
  }
  std::ranges::sort(lines, {}, [](const Row* line) { return std::tie((*line)["path"], line->attributes); });
  Row photo = *lines.front();
  Listed listed;
  listed.has_given_side = has_given_side(photo);
  std::set<const Row*> partners;
  for (const Row* line : lines) {
    check_agreement(photo, *line);
    const RowPtr live = (*line)["live"].empty() ? nullptr : live_photos.of(*line);
    if (!partners.insert(live.get()).second) {
      repeated.push_back(line->name());
    } else if (live) {
      listed.pairs.push_back({.attributes = line->attributes, .live = live});
    }
    for (const auto& [column, value] : lines.front()->attributes) {
      if (!is_standard_column(column) && (*line)[column] != value) {
        photo.attributes.set(column, "");
      }
    }
  }
  for (const char* of_a_pair : {"live", "live_subject", "contributor", "attempt"}) {
    photo.attributes.erase(of_a_pair);
  }
  photo.origin = std::make_shared<const Listed>(std::move(listed));
  return photo;
}

}  // namespace

Rows with_listed_live_photos(const Rows& photos) {
  Rows all = photos;
  std::unordered_set<Digest> known;
  std::ranges::for_each(photos, [&](const RowPtr& photo) { known.insert(digest_of(photo->id, (*photo)["dataset"])); });
  for (const RowPtr& photo : photos) {
    const Listed* listed = listing_of(*photo);
    for (const auto& [attributes, live] :
         listed != nullptr ? std::span(listed->pairs) : std::span<const Listed::FixedPair>()) {
      if (!live->people.empty() && known.insert(digest_of(live->id, (*live)["dataset"])).second) {
        all.push_back(live);
      }
    }
  }
  return all;
}

bool has_given_side(const Row& row) {
  const Listed* listed = listing_of(row);
  return listed != nullptr ? listed->has_given_side : is_pair(row) && has_given_side(*row.parents.front());
}

bool lacks_people(const RowPtr& row) { return row->people.empty() || (is_morph(*row) && (*row)["subject2"].empty()); }

void take_photo_id(Row& line) {
  line.id = id_of(line, "path");
  line.failure = failure_of(*line.file("path"));
}

Rows photos_of(std::vector<Row> lines, Planning& planning) {
  settle_trials(lines);
  std::ranges::for_each(lines, take_photo_id);
  check_labels(lines);
  LivePhotos live_photos(lines);
  std::vector<std::string> repeated;
  std::vector<Row> photos;
  for (std::vector<Row*>& group : lines_by_photo(lines)) {
    photos.push_back(merge(std::move(group), live_photos, repeated));
  }
  if (!repeated.empty()) {
    planning.note(fmt::format("{} rows repeat a trial and are left out, such as {}.", repeated.size(),
                              std::ranges::min(repeated)));
  }
  return share_rows(std::move(photos));
}

}  // namespace morphflow
