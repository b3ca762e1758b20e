#include "nodes/corpus/people.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <queue>
#include <unordered_set>

#include "nodes/corpus/trial.hpp"

namespace morphflow {
namespace {

// A person's own photos describe them. Those who appear only in morphs are strata of their own.
using Stratum = std::array<std::string, 4>;

Stratum stratum_of(const Row& row) {
  if (is_morph(row)) {
    return {"morph", row["dataset"], row["tool"]};
  }
  return {is_live(row) ? "live" : "bonafide", row["dataset"], gender_of(row), ethnicity_of(row)};
}

// A pair's photos are each in other pairs too, and must stay on one side even if nobody is named.
void add_nameless(const Row& row, std::vector<Digest>& keys) {
  if (is_pair(row)) {
    std::ranges::for_each(row.parents, [&](const RowPtr& photo) { add_nameless(*photo, keys); });
  } else {
    keys.push_back(row.id);
  }
}

// Grows one part after another. Each takes next whoever has the most morphs with its members, while that person's
// stratum has places left in it.
class Dealer {
 public:
  Dealer(const Rows& rows, const People& people, Parts parts, std::uint64_t seed)
      : parts_(std::move(parts)), partners_(people.size()), order_(people.size()), stratum_(people.size()) {
    std::vector<std::optional<Stratum>> strata(people.size());
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const Stratum stratum = stratum_of(*rows[row]);
      for (const std::size_t person : people.in_row(row)) {
        strata[person] = std::min(strata[person].value_or(stratum), stratum);
        std::ranges::copy_if(people.in_row(row), std::back_inserter(partners_[person]),
                             [&](std::size_t other) { return other != person; });
      }
    }
    std::map<std::optional<Stratum>, std::vector<std::size_t>> members;
    std::vector<Digest> lots;
    for (std::size_t person = 0; person < people.size(); ++person) {
      members[strata[person]].push_back(person);
      lots.push_back(digest_of(seed, people.key(person)));
    }
    for (const auto& [stratum, persons] : members) {
      std::ranges::for_each(persons, [&](std::size_t person) { stratum_[person] = undealt_.size(); });
      undealt_.push_back(std::ranges::count_if(persons, [&](std::size_t person) { return !parts_[person]; }));
    }
    std::ranges::iota(order_, 0);
    std::ranges::sort(order_, {}, [&](std::size_t person) { return lots[person]; });
    turn_.resize(order_.size());
    for (std::size_t turn = 0; turn < order_.size(); ++turn) {
      turn_[order_[turn]] = turn;
    }
  }

  Parts deal(const std::vector<double>& shares) {
    for (std::size_t part = 0; part < shares.size(); ++part) {
      const double rest = std::accumulate(shares.begin() + static_cast<std::ptrdiff_t>(part), shares.end(), 0.0);
      if (shares[part] > 0) {
        grow(part, places_for(shares[part] / rest));
      }
    }
    return std::move(parts_);
  }

 private:
  // Rounding is carried from one stratum to the next, so that small strata do not all round the same way.
  [[nodiscard]] std::vector<std::ptrdiff_t> places_for(double share) const {
    std::vector<std::ptrdiff_t> places;
    std::ptrdiff_t seen = 0;
    std::ptrdiff_t given = 0;
    for (const std::ptrdiff_t count : undealt_) {
      seen += count;
      places.push_back(std::lround(share * static_cast<double>(seen)) - given);
      given += places.back();
    }
    return places;
  }

  void grow(std::size_t part, std::vector<std::ptrdiff_t> places) {
    std::vector<std::ptrdiff_t> ties(parts_.size());
    // Ties to the part, and then the earliest turn.
    std::priority_queue<std::pair<std::ptrdiff_t, std::ptrdiff_t>> waiting;
    const auto enqueue = [&](std::size_t person) {
      waiting.emplace(ties[person], -static_cast<std::ptrdiff_t>(turn_[person]));
    };
    const auto attract_partners_of = [&](std::size_t person) {
      for (const std::size_t partner : partners_[person]) {
        ++ties[partner];
        enqueue(partner);
      }
    };
    for (std::size_t person = 0; person < parts_.size(); ++person) {
      parts_[person] == part ? attract_partners_of(person) : enqueue(person);
    }
    while (!waiting.empty()) {
      const std::size_t person = order_[-waiting.top().second];
      waiting.pop();
      if (!parts_[person] && places[stratum_[person]] > 0) {
        parts_[person] = part;
        --places[stratum_[person]];
        --undealt_[stratum_[person]];
        attract_partners_of(person);
      }
    }
  }

  Parts parts_;
  std::vector<std::vector<std::size_t>> partners_;
  // The people in their seeded order, and each person's place in it.
  std::vector<std::size_t> order_;
  std::vector<std::size_t> turn_;
  std::vector<std::size_t> stratum_;
  std::vector<std::ptrdiff_t> undealt_;
};

}  // namespace

People::People(const Rows& rows) : in_row_(rows.size()) {
  // A subject who is anywhere without a population is the same person in all of them.
  std::unordered_set<std::string> everywhere;
  for (const RowPtr& row : rows) {
    for (const auto& [subject, population] : row->people) {
      if (population.empty()) {
        everywhere.insert(subject);
      }
    }
  }
  std::vector<std::vector<Digest>> row_keys(rows.size());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (const auto& [subject, population] : rows[i]->people) {
      row_keys[i].push_back(digest_of(subject, everywhere.contains(subject) ? "" : population));
    }
    if (row_keys[i].empty()) {
      add_nameless(*rows[i], row_keys[i]);
    }
    keys_.append_range(row_keys[i]);
  }
  std::ranges::sort(keys_);
  keys_.erase(std::ranges::unique(keys_).begin(), keys_.end());
  for (std::size_t i = 0; i < rows.size(); ++i) {
    for (const Digest& key : row_keys[i]) {
      const std::size_t person = std::ranges::lower_bound(keys_, key) - keys_.begin();
      if (!std::ranges::contains(in_row_[i], person)) {
        in_row_[i].push_back(person);
      }
    }
  }
}

Parts deal(const Rows& rows, const People& people, Parts parts, const std::vector<double>& shares, std::uint64_t seed) {
  parts.resize(people.size());
  return Dealer(rows, people, std::move(parts), seed).deal(shares);
}

std::optional<std::size_t> part_of_row(const People& people, const Parts& parts, std::size_t row) {
  const auto part = parts[people.in_row(row).front()];
  const bool agree = std::ranges::all_of(people.in_row(row), [&](std::size_t person) { return parts[person] == part; });
  return agree ? part : std::nullopt;
}

}  // namespace morphflow
