#include "nodes/morph/look_alikes.hpp"

#include <algorithm>
#include <complex>
#include <cstdlib>
#include <set>
#include <span>

#include "engine/data/random.hpp"
#include "nodes/corpus/trial.hpp"

namespace morphflow {
namespace {

// People are compared within blocks of about this many, so that the time grows with their number and not its square.
constexpr std::size_t block_size = 256;
// On the scale of the Procrustes distance, which is about 0.07 between two London faces.
constexpr double other_gender = 1;
constexpr double other_ethnicity = 0.03;
constexpr double year_of_age = 0.001;
// Shapes that are not known yet lie a random part of this apart, so that not everyone picks the same partners.
constexpr double unknown_shapes = 0.01;

struct Traits {
  std::string gender;
  std::string ethnicity;
  Digest id;
  double age;
  // Centred, and of unit norm.
  std::vector<std::complex<double>> shape;
  RowPtr row;
};

Traits traits_of(const Candidate& candidate) {
  const Row& row = *candidate.row;
  Traits traits{.gender = gender_of(row),
                .ethnicity = ethnicity_of(row),
                .id = row.id,
                .age = std::strtod(row["age"].c_str(), nullptr),
                .shape = {},
                .row = candidate.row};
  const Landmarks& points = candidate.landmarks;
  const cv::Point2d centre = centre_of(points);
  double spread = 0;
  for (const cv::Point2d& point : points) {
    spread += std::norm(traits.shape.emplace_back(point.x - centre.x, point.y - centre.y));
  }
  std::ranges::for_each(traits.shape, [&](std::complex<double>& point) { point /= std::sqrt(spread); });
  return traits;
}

double unlikeness(const Traits& a, const Traits& b) {
  std::complex<double> overlap;
  for (std::size_t i = 0; i < a.shape.size(); ++i) {
    overlap += a.shape[i] * std::conj(b.shape[i]);
  }
  const double procrustes = a.shape.empty() ? Random(digest_of(a.id, b.id)).uniform(0, unknown_shapes)
                                            : std::sqrt(std::max(0.0, 1 - std::norm(overlap)));
  return procrustes + (a.gender != b.gender ? other_gender : 0) + (a.ethnicity != b.ethnicity ? other_ethnicity : 0) +
         (a.age > 0 && b.age > 0 ? year_of_age * std::abs(a.age - b.age) : 0);
}

void pair_within(std::span<const Traits> block, std::size_t partners, std::vector<std::pair<RowPtr, RowPtr>>& pairs) {
  std::set<std::pair<std::size_t, std::size_t>> chosen;
  for (std::size_t person = 0; person < block.size(); ++person) {
    std::vector<std::pair<double, std::size_t>> others;
    for (std::size_t other = 0; other < block.size(); ++other) {
      if (other != person && block[other].shape.size() == block[person].shape.size()) {
        others.emplace_back(unlikeness(block[person], block[other]), other);
      }
    }
    std::ranges::sort(others);
    // Someone of another gender is taken only by a person who would otherwise have nobody.
    for (std::size_t i = 0; i < std::min(partners, others.size()) && (i == 0 || others[i].first < other_gender); ++i) {
      chosen.insert(std::minmax(person, others[i].second));
    }
  }
  for (const auto& [a, b] : chosen) {
    // The first is the host of a splice, and everyone should be that about equally often.
    const bool swap = digest_of(block[a].id, block[b].id).low % 2 == 0;
    pairs.emplace_back(block[swap ? b : a].row, block[swap ? a : b].row);
  }
}

}  // namespace

std::vector<std::pair<RowPtr, RowPtr>> pair_look_alikes(const std::vector<Candidate>& candidates,
                                                        std::size_t partners) {
  std::vector<Traits> people;
  std::ranges::transform(candidates, std::back_inserter(people), traits_of);
  std::ranges::sort(people, {},
                    [](const Traits& person) { return std::tie(person.gender, person.ethnicity, person.id); });
  std::vector<std::pair<RowPtr, RowPtr>> pairs;
  const std::size_t blocks = (people.size() + block_size - 1) / block_size;
  for (std::size_t block = 0; block < blocks; ++block) {
    const std::size_t first = people.size() * block / blocks;
    pair_within(std::span(people).subspan(first, people.size() * (block + 1) / blocks - first), partners, pairs);
  }
  return pairs;
}

}  // namespace morphflow
