#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "engine/plan/plan.hpp"

// Each throws InputError for exit status 2, and any other exception for 1.
namespace morphflow {

struct GraphArguments {
  std::filesystem::path graph;
  std::vector<std::string> overrides;
  std::filesystem::path cache;
  int threads = 1;
};

struct RunArguments : GraphArguments {
  // The default if empty.
  std::filesystem::path out;
  std::optional<Shard> shard;
  // As it was typed, for the record.
  std::string command;
};

// On SIGINT or SIGTERM it keeps what was finished, and then dies of the signal.
void run_command(const RunArguments& arguments);
void check_command(const GraphArguments& arguments);

// All types if `type` is empty.
void nodes_command(const std::string& type);

// Lists the assets if no name is given.
void fetch_command(const std::vector<std::string>& names, const std::string& mirror);

}  // namespace morphflow
