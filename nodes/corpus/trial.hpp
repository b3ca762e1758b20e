#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/data/row.hpp"
#include "nodes/corpus/spellings.hpp"

// What the columns of a manifest mean.
namespace morphflow {

inline bool is_morph(const Row& row) { return row["label"] == "morph"; }
inline bool is_live(const Row& row) { return row["role"] == "live"; }
// Whether its parents are a document and a trusted photo.
inline bool is_pair(const Row& row) { return row.parents.size() == 2 && !row["live"].empty(); }
// Whether it shows a face that the program drew, or was made from such faces.
inline bool is_drawn(const Row& row) { return row["population"].starts_with("drawn-"); }

// Corpora call these `sex` and `race` too.
inline std::string gender_of(const Row& row) { return row["gender"].empty() ? folded(row["sex"]) : row["gender"]; }
inline std::string ethnicity_of(const Row& row) {
  return row["ethnicity"].empty() ? folded(row["race"]) : row["ethnicity"];
}

// Whether a single-image detector is trained or tested on the row. Live photos are not: they differ from documents in
// ways that have nothing to do with morphing. Throws InputError if it has no label.
bool is_labelled_document(const Row& row);

// A row with its people, and with the label, role and split in their standard spellings. Throws InputError.
Row make_trial(Attributes attributes, std::string_view place);

// Spells each dataset, tool, population, gender and ethnicity of one source in one way. Throws InputError if two ids
// may be one person who was written in two ways, as 007 and 7.
void settle_trials(std::vector<Row>& rows);

// "007", or "007 + 012"
std::string subjects_text(const Row& row);

// In the order in which they first appear.
std::vector<std::string> attribute_names(const Rows& rows);
std::vector<std::string> values_of(const Row& row, const std::vector<std::string>& attributes);

// "morphs" or "bona fide rows", if the rows have none; else null.
const char* missing_class(const Rows& rows);

}  // namespace morphflow
