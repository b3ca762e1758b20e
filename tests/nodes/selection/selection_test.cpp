#include <gmock/gmock.h>

#include "engine/data/random.hpp"
#include "nodes/selection/fraser.hpp"
#include "nodes/selection/histograms.hpp"
#include "nodes/selection/kld.hpp"
#include "nodes/selection/mutual_information.hpp"
#include "tests/support/reference.hpp"

namespace morphflow::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using Column = std::vector<float>;

Tensor table_of(const std::vector<Column>& columns) {
  Tensor table = Tensor::of<float>({columns.front().size(), columns.size()});
  for (std::size_t i = 0; i < table.size(); ++i) {
    table.values<float>()[i] = columns[i % columns.size()][i / columns.size()];
  }
  return table;
}

std::vector<int> bins_of(const Column& column, std::size_t bins) {
  const BinnedTable table(table_of({column}), bins);
  return {table.column(0).begin(), table.column(0).end()};
}

struct Problem {
  std::vector<Column> columns;
  Column labels;

  [[nodiscard]] Ranking rank(MiMethod method, std::size_t count) const {
    Histograms estimator(BinnedTable(table_of(columns), 8), classes());
    return rank_by_information(estimator, method, count);
  }

  [[nodiscard]] std::vector<std::uint8_t> classes() const { return {std::from_range, labels}; }
};

Problem reference_problem() {
  const auto digits = [](const std::string& text) {
    Column column;
    std::ranges::transform(text, std::back_inserter(column), [](char digit) { return digit - '0'; });
    return column;
  };
  const auto stored = reference("selection");
  Problem problem{.columns = {}, .labels = digits(stored["labels"])};
  std::ranges::transform(stored["columns"], std::back_inserter(problem.columns), digits);
  return problem;
}

TEST(Binning, GivesEqualCountsAndNeverSplitsEqualValues) {
  EXPECT_THAT(bins_of({8, 1, 7, -2, 6, 3, 5, 4}, 4), ElementsAre(3, 0, 3, 0, 2, 1, 2, 1));
  EXPECT_THAT(bins_of({0, 0, 0, -0.0F, 0, 1, 2, 3}, 2), ElementsAre(0, 0, 0, 0, 0, 1, 1, 1));
  EXPECT_THAT(bins_of({1, 2, 3, 9, 9, 9, 9, 9}, 2), ElementsAre(0, 0, 0, 1, 1, 1, 1, 1));
}

TEST(Binning, KeepsFewDistinctValuesApartHoweverRare) {
  EXPECT_THAT(bins_of({5, 5, 5, 5, 5, 5, 6, 7}, 3), ElementsAre(0, 0, 0, 0, 0, 0, 1, 2));
}

TEST(MutualInformation, PicksWhatPraznikPicks) {
  const auto expected = reference("selection");
  const Problem problem = reference_problem();
  on_every_target([&] {
    EXPECT_EQ(problem.rank(MiMethod::mrmr_mid, 12).order, expected["mrmr"].get<std::vector<std::int32_t>>());
    EXPECT_EQ(problem.rank(MiMethod::cmim, 12).order, expected["cmim"].get<std::vector<std::int32_t>>());
    EXPECT_EQ(problem.rank(MiMethod::cmim2, 12).order, expected["jmi"].get<std::vector<std::int32_t>>());
  });
}

double entropy(const std::vector<const Column*>& columns) {
  std::map<Column, double> shares;
  for (std::size_t row = 0; row < columns.front()->size(); ++row) {
    Column cell;
    std::ranges::transform(columns, std::back_inserter(cell), [&](const Column* column) { return (*column)[row]; });
    shares[cell] += 1.0 / static_cast<double>(columns.front()->size());
  }
  double bits = 0;
  for (const auto& [cell, share] : shares) {
    bits -= share * std::log2(share);
  }
  return bits;
}

// The formulas as docs/methods.md prints them.
double criterion(MiMethod method, const Column* f, const Column* c, const std::vector<const Column*>& chosen) {
  const auto information = [](const Column* a, const Column* b) {
    return entropy({a}) + entropy({b}) - entropy({a, b});
  };
  const double relevance = information(f, c);
  double least = relevance;
  double mean = 0;
  for (const Column* s : chosen) {
    const double conditional = entropy({f, s}) + entropy({c, s}) - entropy({f, c, s}) - entropy({s});
    const double scale = method == MiMethod::nmifs ? std::min(entropy({f}), entropy({s})) : 1;
    least = std::min(least, conditional);
    mean += (method == MiMethod::cmim2 ? conditional : information(f, s) / scale) / static_cast<double>(chosen.size());
  }
  const std::map<MiMethod, double> scores{{MiMethod::mrmr_mid, relevance - mean},
                                          {MiMethod::mrmr_miq, relevance / mean},
                                          {MiMethod::nmifs, relevance - mean},
                                          {MiMethod::cmim, least},
                                          {MiMethod::cmim2, mean}};
  return chosen.empty() ? relevance : scores.at(method);
}

TEST(MutualInformation, EveryMethodFollowsItsFormula) {
  const Problem problem = reference_problem();
  for (const MiMethod method :
       {MiMethod::mrmr_mid, MiMethod::mrmr_miq, MiMethod::nmifs, MiMethod::cmim, MiMethod::cmim2}) {
    const Ranking ranking = problem.rank(method, 7);
    std::vector<const Column*> chosen;
    for (std::size_t pick = 0; pick < 7; ++pick) {
      std::vector<double> scores;
      scores.reserve(problem.columns.size());
      for (const Column& column : problem.columns) {
        scores.push_back(std::ranges::contains(chosen, &column) ? -1e9
                                                                : criterion(method, &column, &problem.labels, chosen));
      }
      ASSERT_EQ(ranking.order[pick], std::ranges::max_element(scores) - scores.begin());
      ASSERT_NEAR(ranking.scores[pick], std::ranges::max(scores), 1e-5);
      chosen.push_back(&problem.columns[ranking.order[pick]]);
    }
  }
}

TEST(MutualInformation, TiesGoToTheLowerIndexAndConstantsComeLast) {
  const Column useful{0, 0, 0, 1, 1, 1, 1, 1};
  const Problem problem{.columns = {Column(8, 3), useful, useful, {0, 1, 0, 1, 0, 1, 0, 1}},
                        .labels = {0, 0, 0, 0, 1, 1, 1, 1}};
  for (const MiMethod method :
       {MiMethod::mrmr_mid, MiMethod::mrmr_miq, MiMethod::nmifs, MiMethod::cmim, MiMethod::cmim2}) {
    const Ranking ranking = problem.rank(method, 100);
    EXPECT_THAT(ranking.order, ElementsAre(1, testing::_, testing::_, 0));
    EXPECT_TRUE(std::ranges::all_of(ranking.scores, [](double score) { return std::isfinite(score); }));
  }
}

TEST(Fraser, FindsTheInformationOfCorrelatedNormals) {
  Random random(Digest::of("normals"));
  for (const double correlation : {0.0, 0.3, 0.6, 0.9}) {
    Problem problem{.columns = {{}, {}}, .labels = {}};
    for (int row = 0; row < 8000; ++row) {
      const double x = random.normal();
      problem.columns[0].push_back(static_cast<float>(x));
      problem.columns[1].push_back(
          static_cast<float>(std::exp(correlation * x + std::sqrt(1 - correlation * correlation) * random.normal())));
      problem.labels.push_back(static_cast<float>(row % 2));
    }
    Fraser estimator(table_of(problem.columns), problem.classes());
    estimator.choose(0);
    EXPECT_NEAR(estimator.shared(0, 0)[1], -std::log2(1 - correlation * correlation) / 2, 0.05) << correlation;
    EXPECT_LT(estimator.features()[0].relevance + estimator.conditional(0, 0)[1], 0.02);
  }
}

TEST(Fraser, SeesWhatOnlyTwoFeaturesTogetherTell) {
  Random random(Digest::of("xor"));
  Problem problem{.columns = std::vector(4, Column(2000, 7)), .labels = {}};
  for (std::size_t row = 0; row < 2000; ++row) {
    problem.columns[0][row] = static_cast<float>(random.normal());
    problem.columns[2][row] = static_cast<float>(random.normal());
    problem.columns[3][row] = static_cast<float>(row % 2);
    problem.labels.push_back((problem.columns[0][row] > 0) == (row % 2 == 0) ? 1 : 0);
  }
  Fraser estimator(table_of(problem.columns), problem.classes());
  estimator.choose(3);
  EXPECT_GT(estimator.conditional(0, 0)[0], 0.9);
  EXPECT_EQ(estimator.conditional(0, 0)[1], 0);
  EXPECT_LT(estimator.conditional(0, 0)[2], 0.03);
  EXPECT_NEAR(estimator.shared(0, 0)[3], 1, 1e-12);
  EXPECT_EQ(estimator.features()[1].entropy, 0);
}

TEST(FStatistic, EqualsSciPys) {
  const Problem problem = reference_problem();
  std::array<std::vector<std::size_t>, 2> classes;
  for (std::size_t row = 0; row < problem.labels.size(); ++row) {
    classes.at(problem.classes()[row]).push_back(row);
  }
  const Tensor table = table_of(problem.columns);
  EXPECT_THAT(f_statistics(fit_normals(table, classes[0]), classes[0].size(), fit_normals(table, classes[1]),
                           classes[1].size()),
              testing::Pointwise(DoubleNear(1e-5), reference("selection")["f_statistics"].get<std::vector<double>>()));
}

TEST(Kld, IsTheClosedFormForTwoNormals) {
  const Tensor table = table_of({{-1, 1, -1, 3}, {5, 5, 5, 5}});
  const Normals bona_fide = fit_normals(table, std::vector<std::size_t>{0, 1});
  const Normals morph = fit_normals(table, std::vector<std::size_t>{2, 3});
  // N(0, 1) against N(1, 4).
  EXPECT_THAT(divergences(bona_fide, morph, KldDirection::bona_fide_to_morph),
              ElementsAre(DoubleNear(std::log(2) - 0.25, 1e-12), 0));
  EXPECT_THAT(divergences(bona_fide, morph, KldDirection::morph_to_bona_fide),
              ElementsAre(DoubleNear(2 - std::log(2), 1e-12), 0));
  EXPECT_THAT(divergences(bona_fide, morph, KldDirection::both), ElementsAre(DoubleNear(1.75, 1e-12), 0));
}

TEST(Kld, DatasetsAreCentredBeforeTheyAreAveraged) {
  EXPECT_THAT(combine_divergences({{1, 3}, {104, 100}}), ElementsAre(0.5, -0.5));
}

}  // namespace
}  // namespace morphflow::test
