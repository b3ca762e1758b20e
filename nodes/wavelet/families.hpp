#pragma once

#include <map>
#include <string>
#include <vector>

namespace morphflow {

// Analysis filters of one even length, in PyWavelets' order.
struct Wavelet {
  std::vector<double> low;
  std::vector<double> high;
};

const std::map<std::string, Wavelet>& wavelet_families();

}  // namespace morphflow
