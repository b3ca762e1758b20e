#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/data/row.hpp"

// Rows by their values in a column that a graph names.
namespace morphflow {

// The standard name of a column that a graph asks for. Throws InputError, at that parameter, if no row has it.
std::string known_column(const Rows& rows, const std::string& asked, const std::string& parameter);

// Whether the attribute says nothing of bona fide rows, which then join all of its groups. That always holds for
// `tool`.
bool describes_only_morphs(const Rows& rows, const std::string& attribute);

// What comes before a value to name all groups but that one.
inline constexpr std::string_view all_but = "not-";

struct Group {
  std::string value;
  std::vector<std::size_t> members;
};

// The indices of the rows by their value of an attribute, in the order of the values.
std::vector<Group> group_by(const Rows& rows, const std::string& attribute);

}  // namespace morphflow
