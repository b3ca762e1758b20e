#pragma once

#include <string>
#include <vector>

#include <opencv2/core/mat.hpp>

#include "engine/data/tensor.hpp"

// What averaging two faces does to the texture of a patch. It weakens every band of the residual. A morph can be
// sharpened again, but its pores stay fainter and more even than real ones, and brightness and colour no longer vary
// together as one camera makes them. docs/methods.md defines each statistic.
namespace morphflow {

std::vector<std::string> patch_statistic_names();

// Of an RGB face whose sides are multiples of `side`: statistics x rows x columns of patches.
Tensor patch_statistics(const cv::Mat& face, int side);

}  // namespace morphflow
