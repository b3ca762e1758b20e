#pragma once

#include <string>
#include <vector>

#include "engine/graph/variables.hpp"

namespace morphflow {

// Reads `name=value` words. A value with commas is a list, and one in brackets or braces is YAML.
YamlByName read_overrides(const std::vector<std::string>& words, Mistakes& mistakes);

}  // namespace morphflow
