#pragma once

#include <span>

namespace morphflow {

inline constexpr int run_failed = 1;
inline constexpr int input_is_wrong = 2;

// Runs the command that the words name, and returns the exit status. What the command throws passes through.
int dispatch(std::span<char*> words);

}  // namespace morphflow
