#pragma once

#include <array>
#include <vector>

#include "nodes/report/chart.hpp"

namespace morphflow {

// The densities of some finite values among bona fide photos and among morphs, as outlines. Neither may be empty.
Chart histogram_chart(const std::array<std::vector<double>, 2>& by_class, const std::string& measure);

}  // namespace morphflow
