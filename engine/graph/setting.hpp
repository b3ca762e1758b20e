#pragma once

#include <nlohmann/json_fwd.hpp>

#include "engine/graph/node_spec.hpp"
#include "engine/graph/yaml_tree.hpp"

namespace morphflow {

// Throws GraphError if the value has the wrong type, or is outside the parameter's range or choices.
Setting read_setting(const Yaml& yaml, const ParamSpec& param);

// "false", "no" or "off", in any letter case.
bool means_false(std::string_view word);

// A path as the user means it: relative to the file that it is written in, or to the working folder on a command line.
std::filesystem::path read_path(const Yaml& yaml);

// "a whole number from 1 to 5"
std::string describe_type(const ParamSpec& param);

// "image or planes"
std::string describe_kinds(const PortSpec& port);

nlohmann::json to_json(const Setting& setting);

}  // namespace morphflow
