#pragma once

#include <cstdio>
#include <string>
#include <string_view>

#include "nodes/tables/text_table.hpp"

namespace morphflow {

bool is_terminal(std::FILE* stream);

// A line on standard error. It replaces a progress bar, which is then drawn again below it.
void say(std::string_view line);

// Columns padded to one width, with numbers on the right.
std::string aligned(const TextTable& table);

// On standard output: aligned on a terminal, and CSV in a pipe.
void print(const TextTable& table);

// Throws RunError if what was printed has not arrived, as on a full disk.
void flush_output();

// Breaks text into lines that start with `indent` and fit 100 columns.
std::string wrapped(std::string_view text, std::size_t indent);

}  // namespace morphflow
