#pragma once

#include <string>
#include <utility>
#include <vector>

namespace morphflow {

// Reads the labels of one file: words such as `attack` and `genuine`, or two codes of which the user names one.
class LabelReader {
 public:
  // `morph_code` is empty if the user named none.
  explicit LabelReader(const std::string& morph_code);

  // Throws InputError, without the place, for a code if none was named, and for a third one.
  bool is_morph(const std::string& label);

 private:
  bool interpret(const std::string& label);

  std::string morph_code_;
  std::string other_code_;
  std::vector<std::pair<std::string, bool>> known_;
};

}  // namespace morphflow
