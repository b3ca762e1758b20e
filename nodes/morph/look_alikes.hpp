#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "nodes/face/landmarks.hpp"

namespace morphflow {

// One person's photo that could go into a morph.
struct Candidate {
  RowPtr row;
  // Empty if they will be found only when the run comes to them.
  Landmarks landmarks;
};

// Pairs each candidate with the `partners` most like them in gender, ethnicity, age and the shape of the face. Each
// pair comes once, and neither the pairs nor their order depend on the order of the candidates.
std::vector<std::pair<RowPtr, RowPtr>> pair_look_alikes(const std::vector<Candidate>& candidates, std::size_t partners);

}  // namespace morphflow
