#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "engine/data/row.hpp"

// The ways in which people write the columns of a manifest, and their values.
namespace morphflow {

// What is left of a text without letter case, Unicode's other forms of a letter, and a final full stop.
std::string folded(std::string_view text);

// A header's text as the name of an attribute: in lower case, and the standard name if it is a spelling of one.
std::string column_name(std::string_view header);
bool is_standard_column(std::string_view name);
// What a text stands for as a `label`, `role` or `split`; empty if nothing.
std::string standard_value(const std::string& column, std::string_view text);
// Whether it is what R, pandas or a spreadsheet writes for a missing value.
bool means_nothing(std::string_view value);
// Given how often each text occurs, those that are other spellings of a commoner one, each with that one.
std::map<std::string, std::string> other_spellings(const std::map<std::string, std::size_t>& counts);
// Throws InputError if a name that is not empty stands twice.
void check_distinct(const std::vector<std::string>& names, std::string_view place);

// Gives the label, role and split their standard spellings, and empties what means nothing. Throws InputError.
void spell_as_standard(Attributes& attributes, std::string_view place);

}  // namespace morphflow
