#pragma once

#include <map>
#include <string>
#include <vector>

namespace morphflow {

// The options and the subcommands of each command, by its words: "", "run", "cache clean".
using Vocabulary = std::map<std::string, std::vector<std::string>>;

// Prints what the last of the words after the program's name may become, one to a line. The shell adds file names.
void complete_command(const std::vector<std::string>& words, const Vocabulary& vocabulary);

}  // namespace morphflow
