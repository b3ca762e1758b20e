#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "engine/data/row.hpp"

// What the columns of a manifest mean.
namespace morphflow {

inline bool is_morph(const Row& row) { return row["label"] == "morph"; }
inline bool is_live(const Row& row) { return row["role"] == "live"; }
// Whether its parents are a document and a trusted photo.
inline bool is_pair(const Row& row) { return row.parents.size() == 2 && !row["live"].empty(); }
// Whether it shows a face that the program drew, or was made from such faces.
inline bool is_drawn(const Row& row) { return row["population"].starts_with("drawn-"); }

// Whether a single-image detector is trained or tested on the row. Live photos are not: they differ from documents in
// ways that have nothing to do with morphing. Throws InputError if it has no label.
bool is_labelled_document(const Row& row);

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

// A row with its people, and with the label, role and split in their standard spellings. Throws InputError.
Row make_trial(Attributes attributes, std::string_view place);

// Spells each dataset, tool, population, gender and ethnicity of one source in one way. Throws InputError if two ids
// may be one person who was written in two ways, as 007 and 7.
void settle_trials(std::vector<Row>& rows);

// "007", or "007 + 012"
std::string subjects_text(const Row& row);

// What is left of a text without letter case, Unicode's other forms of a letter, and a final full stop.
std::string folded(std::string_view text);

// In the order in which they first appear.
std::vector<std::string> attribute_names(const Rows& rows);
std::vector<std::string> values_of(const Row& row, const std::vector<std::string>& attributes);
// The standard name of a column that a graph asks for. Throws InputError, at that parameter, if no row has it.
std::string known_column(const Rows& rows, const std::string& asked, const std::string& parameter);

// "morphs" or "bona fide rows", if the rows have none; else null.
const char* missing_class(const Rows& rows);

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
