#pragma once

#include <string>
#include <vector>

#include "engine/graph/diagnostic.hpp"

namespace morphflow {

// What a graph file offers to the command line. It can be told before any param is given.
struct GraphHelp {
  struct Setting {
    std::string name{};
    // A param's default, or a sweep's values. Empty if it has no default, or if they come from the data.
    std::string values{};
    // What the first node that takes it says of it, and the comment on its line.
    std::string doc{};
  };

  // The comment at the top of the file.
  std::string summary{};
  std::vector<Setting> params{};
  std::vector<Setting> sweeps{};
  std::vector<std::string> nodes{};
};

// Throws GraphError if the file is past reading.
GraphHelp help_for(const Source& source);

}  // namespace morphflow
