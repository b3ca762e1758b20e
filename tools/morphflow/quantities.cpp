#include "tools/morphflow/quantities.hpp"

#include <charconv>
#include <cmath>
#include <map>

#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/trim.hpp>

#include "engine/data/errors.hpp"

namespace morphflow {
namespace {

constexpr double kilo = 1024;
constexpr double largest = 1e18;
constexpr long minute = 60;
constexpr long hour = 60 * minute;
constexpr long day = 24 * hour;

// A number needs its unit, since programs differ on what a bare one means. Only 0 is the same in all.
std::optional<double> read_quantity(std::string_view text, const std::map<std::string, double>& units) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const std::string name = boost::to_lower_copy(boost::trim_copy(std::string(end, text.data() + text.size())));
  if (error != std::errc() || (!units.contains(name) && (number != 0 || !name.empty()))) {
    return std::nullopt;
  }
  number *= name.empty() ? 0 : units.at(name);
  return number >= 0 && number <= largest ? std::optional(number) : std::nullopt;
}

}  // namespace

std::size_t read_size(std::string_view text, std::string_view what) {
  std::map<std::string, double> units{{"b", 1}};
  double unit = 1;
  for (const std::string letter : {"k", "m", "g", "t"}) {
    units[letter] = units[letter + "b"] = units[letter + "ib"] = unit *= kilo;
  }
  if (const auto bytes = read_quantity(text, units)) {
    return static_cast<std::size_t>(*bytes);
  }
  throw InputError("{} takes a size with its unit, as 500M or 8G, not '{}'", what, text);
}

std::chrono::duration<double> read_age(std::string_view text, std::string_view what) {
  if (const auto seconds = read_quantity(
          text, {{"s", 1}, {"m", minute}, {"min", minute}, {"h", hour}, {"d", day}, {"days", day}, {"w", 7 * day}})) {
    return std::chrono::duration<double>(*seconds);
  }
  throw InputError("{} takes an age with its unit, as 12h or 30d, not '{}'", what, text);
}

std::string size_text(std::size_t bytes) {
  auto size = static_cast<double>(bytes);
  std::string_view letters = " KMGT";
  for (; size >= 1000 && letters.size() > 1; letters.remove_prefix(1)) {
    size /= kilo;
  }
  return letters.starts_with(' ') ? fmt::format("{} B", bytes)
                                  : fmt::format("{:.{}f} {}B", size, size < 9.95 ? 1 : 0, letters.front());
}

std::string duration_text(double seconds) {
  const auto whole = std::lround(seconds);
  if (whole < minute) {
    return fmt::format("{:.{}f} s", seconds, seconds < 9.95 ? 1 : 0);
  }
  if (whole >= 2 * day) {
    return fmt::format("{} days", whole / day);
  }
  return whole < hour ? fmt::format("{} min {:02} s", whole / minute, whole % minute)
                      : fmt::format("{} h {:02} min", whole / hour, whole % hour / minute);
}

}  // namespace morphflow
