#pragma once

#include <string>
#include <string_view>

#include <nlohmann/json_fwd.hpp>

namespace morphflow {

// Fills in a file of nodes/report/templates. All text in `data` is escaped, except under a key that is called `markup`.
std::string render(const std::string& name, nlohmann::json data);

std::string base64(std::string_view bytes);

}  // namespace morphflow
