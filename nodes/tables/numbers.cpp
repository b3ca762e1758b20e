#include "nodes/tables/numbers.hpp"

#include <charconv>
#include <cmath>

#include "engine/data/errors.hpp"

namespace morphflow {

std::optional<double> NumberReader::read(std::string_view text) {
  if (text.empty() || text == "NA") {
    return NAN;
  }
  std::string with_point;
  if (const std::size_t comma = text.find(','); comma != std::string::npos) {
    const bool could_be_thousands = text.size() - comma == 4 && comma <= 4 && text.find_first_of("123456789") < comma;
    with_point = (could_be_thousands ? doubtful_comma_ : decimal_comma_) = text;
    with_point[comma] = '.';
    text = with_point;
  } else if (text.contains('.')) {
    decimal_point_ = true;
  }
  double number = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data() + (text.starts_with('+') ? 1 : 0), end, number);
  return error == std::errc() && stop == end ? std::optional(number) : std::nullopt;
}

void NumberReader::check_marks(const std::filesystem::path& path) const {
  const std::string& example = doubtful_comma_.empty() ? decimal_comma_ : doubtful_comma_;
  if (!example.empty() && (decimal_point_ || decimal_comma_.empty())) {
    throw InputError("{}: the comma in '{}' may mark decimals or thousands; write numbers as 1234.5", path.string(),
                     example);
  }
}

}  // namespace morphflow
