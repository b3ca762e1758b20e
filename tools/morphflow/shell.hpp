#pragma once

#include <string>
#include <vector>

namespace morphflow {

// A word as a shell would have to be given it.
std::string shell_word(const std::string& word);
// Such words, on one line of a terminal or a script.
std::string shell_line(const std::vector<std::string>& words);

}  // namespace morphflow
