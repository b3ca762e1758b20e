#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace morphflow {

// Reads the numbers of one file, which may have decimal points or decimal commas.
class NumberReader {
 public:
  // NaN for a value that is missing, and nothing for text that is no number.
  std::optional<double> read(std::string_view text);

  // Throws InputError if the commas that were read may have marked thousands.
  void check_marks(const std::filesystem::path& path) const;

 private:
  bool decimal_point_ = false;
  std::string decimal_comma_;
  std::string doubtful_comma_;
};

}  // namespace morphflow
