#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

// The error rates of ISO/IEC 30107-3, as shares. A photo is called a morph when its score is at least the threshold.
// APCER is the share of morphs called bona fide, and BPCER the share of bona fide photos called morphs.
namespace morphflow {

struct Trial {
  // NaN if the photo failed.
  double score = 0;
  bool is_morph = false;
  // The verdict at a threshold that was fixed beforehand, if there is one.
  bool is_called_morph = false;
  // A key for each person. Both are the same unless it is a morph of two known people.
  std::array<std::uint64_t, 2> people{};
};

struct OperatingPoint {
  double apcer = 0;
  double bpcer = 0;
  double threshold = NAN;
};

// In percent: the rates at which the other rate is reported.
inline constexpr std::array fixed_rates{1, 5, 10};

// The rates are NaN unless both classes have a score.
struct ErrorRates {
  std::size_t bona_fide = 0;
  std::size_t morphs = 0;
  std::size_t failed_bona_fide = 0;
  std::size_t failed_morphs = 0;
  double d_eer = NAN;
  // With every failure counted as an error.
  double d_eer_worst = NAN;
  std::array<double, fixed_rates.size()> bpcer_at_apcer{NAN, NAN, NAN};
  std::array<double, fixed_rates.size()> apcer_at_bpcer{NAN, NAN, NAN};
  // The mean over the two classes, at a threshold of 0.5.
  double accuracy = NAN;
  // The chance that a morph scores above a bona fide photo, with ties as halves.
  double auc = NAN;
  // By the trials' own verdicts.
  OperatingPoint at_fixed_threshold{.apcer = NAN, .bpcer = NAN};
  // With a threshold at each distinct score, so that ties move together, and one above them all.
  std::vector<OperatingPoint> curve{};
};

ErrorRates error_rates(std::span<const Trial> trials);

// Whether so many trials can show that a rate is at most `percent`: by the rule of three, it takes 300 for 1 %.
inline bool can_support(std::size_t trials, int percent) { return trials * percent >= 300; }

// Where a threshold is put.
struct Target {
  enum class Rate : std::uint8_t { d_eer, apcer, bpcer };

  Rate rate = Rate::d_eer;
  // The most that APCER or BPCER may be.
  double percent = 5;
};

// The point of a curve that meets the target with the fewest other errors, or that lies nearest to APCER = BPCER.
OperatingPoint point_at(std::span<const OperatingPoint> curve, Target target);

// The trials that have a score, from the lowest.
std::vector<Trial> sorted_by_score(std::span<const Trial> trials);

// Where the straight line from a point with APCER < BPCER to one without meets APCER = BPCER.
double crossing(OperatingPoint before, OperatingPoint after);

}  // namespace morphflow
