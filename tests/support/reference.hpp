#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>

#include <gtest/gtest.h>
#include <hwy/highway.h>
#include <nlohmann/json.hpp>
#include <opencv2/core.hpp>

#include "tests/support/paths.hpp"

namespace morphflow::test {

// A file that tests/reference/make_reference.py wrote.
inline nlohmann::json reference(const std::string& name) {
  return nlohmann::json::parse(std::ifstream(source_folder() / "tests/reference" / (name + ".json")));
}

inline cv::Mat1b image_from(const nlohmann::json& rows) {
  cv::Mat1b image;
  for (const auto& row : rows) {
    image.push_back(cv::Mat1b(row.get<std::vector<uchar>>(), true).reshape(1, 1));
  }
  return image;
}

// Runs the check with each instruction set that this machine has.
template <class Check>
void on_every_target(const Check& check) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    check();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace morphflow::test
