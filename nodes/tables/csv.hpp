#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace morphflow {

using Fields = std::vector<std::string>;

// Reads a table as people save it: split by commas, semicolons, tabs or bars; with any line ends; with titles above the
// header, empty rows and columns, and spaces around the fields. All members throw InputError with the file and line.
class CsvReader {
 public:
  static constexpr std::size_t max_bytes = std::size_t{1} << 30U;

  // The header is the first record for which `is_header` holds. `header_needs` says what that takes.
  CsvReader(std::filesystem::path path, const std::function<bool(const Fields&)>& is_header,
            std::string_view header_needs);

  // For a file that may have no header, which header() then shows by being empty.
  CsvReader(std::filesystem::path path, const std::function<bool(const Fields&)>& is_header);

  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] const Fields& header() const { return header_; }

  // Gives one field per column of the header, or returns false at the end.
  bool next(Fields& fields);

  // "list.csv:12", for the last record that was read.
  [[nodiscard]] std::string place() const;

 private:
  struct Cursor {
    std::size_t position = 0;
    std::size_t line = 1;
  };

  void find_header(const std::function<bool(const Fields&)>& is_header);
  // Returns false if a quote is never closed.
  bool read_record(Fields& fields);
  bool read_quoted(std::string& field);
  void skip_blanks();

  std::filesystem::path path_;
  std::string text_;
  char separator_ = ',';
  Cursor cursor_;
  std::size_t record_line_ = 1;
  Fields header_;
};

// One line of a CSV file. Text that a spreadsheet would run as a formula gets an apostrophe, which CsvReader removes.
std::string csv_line(const Fields& fields);

}  // namespace morphflow
