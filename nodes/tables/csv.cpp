#include "nodes/tables/csv.hpp"

#include <algorithm>
#include <charconv>

#include <boost/algorithm/string/replace.hpp>

#include "engine/data/errors.hpp"
#include "engine/data/files.hpp"

namespace morphflow {
namespace {

constexpr std::string_view separators = ",;\t|";
constexpr std::string_view no_break_space = "\xC2\xA0";
constexpr std::size_t max_lines_above_header = 100;

bool is_number(std::string_view text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size();
}

// Leading apostrophes are looked through, so that adding one can always be undone.
bool looks_like_formula(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of('\''), text.size()));
  return text.find_first_of("=+-@") == 0 && !is_number(text);
}

void tidy(std::string& field) {
  const auto is_plain = [](char letter) { return letter > '\'' && letter <= 'z'; };
  if (field.empty() || (is_plain(field.front()) && is_plain(field.back()))) {
    return;
  }
  std::string_view text = field;
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view blank : {std::string_view(" "), std::string_view("\t"), no_break_space}) {
      text.remove_prefix(text.starts_with(blank) ? blank.size() : 0);
      text.remove_suffix(text.ends_with(blank) ? blank.size() : 0);
    }
  }
  text.remove_prefix(text.starts_with('\'') && looks_like_formula(text) ? 1 : 0);
  if (text.size() != field.size()) {
    field = std::string(text);
  }
}

std::size_t count_filled(const Fields& fields) { return fields.size() - std::ranges::count(fields, ""); }

}  // namespace

CsvReader::CsvReader(std::filesystem::path path, const std::function<bool(const Fields&)>& is_header,
                     std::string_view header_needs)
    : CsvReader(std::move(path), is_header) {
  if (header_.empty()) {
    throw InputError("{} has no header line with {}", path_.string(), header_needs);
  }
}

CsvReader::CsvReader(std::filesystem::path path, const std::function<bool(const Fields&)>& is_header)
    : path_(std::move(path)), text_(read_text(path_, max_bytes)) {
  find_header(is_header);
}

// On each line in turn, the separator that gives the most columns wins.
void CsvReader::find_header(const std::function<bool(const Fields&)>& is_header) {
  for (Cursor start; start.position < text_.size() && start.line <= max_lines_above_header; ++start.line) {
    char best = 0;
    for (const char separator : separators) {
      cursor_ = start;
      separator_ = separator;
      Fields fields;
      if (read_record(fields) && count_filled(fields) > count_filled(header_) && is_header(fields)) {
        header_ = std::move(fields);
        best = separator;
      }
    }
    if (best != 0) {
      cursor_ = start;
      separator_ = best;
      read_record(header_);
      return;
    }
    const std::size_t end = std::min(text_.find_first_of("\r\n", start.position), text_.size());
    start.position = end + (text_.compare(end, 2, "\r\n") == 0 ? 2 : 1);
  }
}

bool CsvReader::next(Fields& fields) {
  while (cursor_.position < text_.size()) {
    if (!read_record(fields)) {
      throw InputError("{}: a quote is not closed", place());
    }
    while (fields.size() > header_.size() && fields.back().empty()) {
      fields.pop_back();
    }
    if (fields.size() > header_.size()) {
      throw InputError("{}: {} fields under a header of {}; put quotes around a value that holds '{}'", place(),
                       fields.size(), header_.size(), separator_);
    }
    fields.resize(header_.size());
    // Files that were joined end to end repeat their header.
    if (count_filled(fields) > 0 && fields != header_) {
      return true;
    }
  }
  return false;
}

std::string CsvReader::place() const { return fmt::format("{}:{}", path_.string(), record_line_); }

bool CsvReader::read_record(Fields& fields) {
  auto& [position, line] = cursor_;
  record_line_ = line;
  const auto ends_field = [&](char letter) { return letter == separator_ || letter == '\n' || letter == '\r'; };
  // The last record's strings are written over, which spares their allocation.
  for (std::size_t count = 1;; ++count) {
    std::string& field = count <= fields.size() ? fields[count - 1] : fields.emplace_back();
    field.clear();
    skip_blanks();
    if (text_[position] == '"' && !read_quoted(field)) {
      return false;
    }
    const auto start = text_.begin() + static_cast<std::ptrdiff_t>(position);
    const auto end = std::find_if(start, text_.end(), ends_field);
    field.append(std::string_view(start, end));
    tidy(field);
    position = end - text_.begin();
    if (text_[position] != separator_) {
      fields.resize(count);
      break;
    }
    ++position;
  }
  position += text_.compare(position, 2, "\r\n") == 0 ? 2 : 1;
  ++line;
  return true;
}

bool CsvReader::read_quoted(std::string& field) {
  auto& [position, line] = cursor_;
  while (true) {
    const std::size_t end = text_.find('"', position + 1);
    if (end == std::string::npos) {
      return false;
    }
    field.append(text_, position + 1, end - position - 1);
    position = end + 1;
    if (text_[position] != '"') {
      line += std::ranges::count(field, '\n');
      return true;
    }
    field += '"';
  }
}

void CsvReader::skip_blanks() {
  while (text_[cursor_.position] == ' ') {
    ++cursor_.position;
  }
}

std::string csv_line(const Fields& fields) {
  std::string line;
  for (const std::string& field : fields) {
    const bool needs_quotes = field.find_first_of(",;\t|\"\r\n") != std::string::npos;
    const std::string_view quote = needs_quotes ? "\"" : "";
    line += quote;
    line += looks_like_formula(field) ? "'" : "";
    line += needs_quotes ? boost::replace_all_copy(field, "\"", "\"\"") : field;
    line += quote;
    line += &field == &fields.back() ? '\n' : ',';
  }
  return line;
}

}  // namespace morphflow
