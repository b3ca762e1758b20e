#include "nodes/corpus/labels.hpp"

#include <algorithm>

#include "engine/data/errors.hpp"
#include "nodes/corpus/trial.hpp"
#include "nodes/tables/numbers.hpp"

namespace morphflow {
namespace {

// Past this, a new spelling is worked out each time, so that the search stays short.
constexpr std::size_t max_known = 16;

// 1, +1 and 1.0 are one code.
std::string code_of(const std::string& label) {
  const auto number = NumberReader().read(label);
  return number && !label.empty() ? fmt::to_string(*number) : folded(label);
}

}  // namespace

LabelReader::LabelReader(const std::string& morph_code) : morph_code_(code_of(morph_code)) {}

bool LabelReader::is_morph(const std::string& label) {
  if (const auto found = std::ranges::find(known_, label, &std::pair<std::string, bool>::first);
      found != known_.end()) {
    return found->second;
  }
  const bool meaning = interpret(label);
  if (known_.size() < max_known) {
    known_.emplace_back(label, meaning);
  }
  return meaning;
}

bool LabelReader::interpret(const std::string& label) {
  if (label.empty() || means_nothing(label)) {
    throw InputError("this row has no label");
  }
  if (const std::string word = standard_value("label", label); !word.empty()) {
    return word == "morph";
  }
  if (morph_code_.empty()) {
    throw InputError("the label '{}' may mean morph or bona fide; say which label is the morph, with --morph-label",
                     label);
  }
  const std::string code = code_of(label);
  if (code != morph_code_ && !other_code_.empty() && code != other_code_) {
    throw InputError("neither the label '{}' nor '{}' is the --morph-label '{}', and only one can mean bona fide",
                     other_code_, code, morph_code_);
  }
  other_code_ = code == morph_code_ ? other_code_ : code;
  return code == morph_code_;
}

}  // namespace morphflow
