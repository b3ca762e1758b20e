#include "engine/graph/diagnostic.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <ranges>

#include <fmt/ranges.h>

namespace morphflow {
namespace {

constexpr std::size_t max_mistakes = 50;
constexpr std::size_t max_listed_choices = 12;
constexpr std::size_t max_compared_word = 100;
constexpr std::size_t max_shown_line = 400;

std::string place_of(const Location& location) {
  if (!location.source || location.source->path.empty()) {
    return "command line";
  }
  return fmt::format("{}:{}:{}", location.source->path.string(), location.line + 1, location.column + 1);
}

std::string render_all(const std::vector<Diagnostic>& diagnostics) {
  return fmt::to_string(fmt::join(diagnostics | std::views::transform(&Diagnostic::render), "\n"));
}

std::size_t count_letters(std::string_view utf8) {
  return std::ranges::count_if(utf8, [](unsigned char byte) { return (byte & 0xC0U) != 0x80U; });
}

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::ranges::iota(row, 0);
  for (const unsigned char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const bool same = std::tolower(letter) == std::tolower(static_cast<unsigned char>(to[i - 1]));
      diagonal = std::exchange(row[i], std::min({row[i] + 1, row[i - 1] + 1, diagonal + (same ? 0 : 1)}));
    }
  }
  return row.back();
}

}  // namespace

std::string_view Source::line(std::size_t index) const {
  std::string_view rest = text;
  for (; index > 0 && !rest.empty(); --index) {
    rest.remove_prefix(std::min(rest.find('\n'), rest.size() - 1) + 1);
  }
  return rest.substr(0, rest.find_first_of("\r\n"));
}

std::string Diagnostic::render() const {
  std::string text = fmt::format("{}: error: {}", place_of(location), message);
  const std::string_view line = location.source ? location.source->line(location.line) : "";
  if (!line.empty() && line.size() <= max_shown_line) {
    // Places count bytes, and a terminal counts letters.
    const std::size_t start = std::min(location.column, line.size());
    const std::size_t column = count_letters(line.substr(0, start));
    const std::size_t length = std::max<std::size_t>(count_letters(line.substr(start, location.length)), 1);
    text += fmt::format("\n{}\n{:{}}{:~<{}}{}{}", line, "", column, "^", length, hint.empty() ? "" : " ", hint);
  } else if (!hint.empty()) {
    text += "\n" + hint;
  }
  for (const Source* source = location.source.get(); source != nullptr && source->included_from.source;
       source = source->included_from.source.get()) {
    text += fmt::format("\n  included from {}", place_of(source->included_from));
  }
  return text;
}

GraphError::GraphError(std::vector<Diagnostic> diagnostics)
    : InputError("{}", render_all(diagnostics)), diagnostics_(std::move(diagnostics)) {}

void Mistakes::add(const GraphError& error) {
  const auto identity = [](const Diagnostic& it) {
    return std::tie(it.location.source, it.location.line, it.location.column, it.message);
  };
  for (const Diagnostic& diagnostic : error.diagnostics()) {
    // A sweep meets the same mistake at each of its points.
    if (!std::ranges::contains(found_, identity(diagnostic), identity)) {
      found_.push_back(diagnostic);
    }
  }
  if (found_.size() >= max_mistakes) {
    throw_if_any();
  }
}

void Mistakes::throw_if_any() const {
  if (found_.empty()) {
    return;
  }
  std::vector<Diagnostic> ordered = found_;
  std::ranges::stable_sort(ordered, {}, [](const Diagnostic& diagnostic) {
    const auto& [source, line, column, length] = diagnostic.location;
    return std::tuple(source ? source->scope : "", source ? source->path : "", line, column);
  });
  throw GraphError(std::move(ordered));
}

std::string suggest(std::string_view word, const std::vector<std::string>& choices) {
  if (choices.empty()) {
    return {};
  }
  const auto distance = [&](const std::string& choice) {
    return std::max(word.size(), choice.size()) > max_compared_word ? word.size() : edit_distance(word, choice);
  };
  const std::string& nearest = *std::ranges::min_element(choices, {}, distance);
  if (distance(nearest) <= 1 + word.size() / 4 && distance(nearest) < word.size()) {
    return fmt::format("did you mean '{}'?", nearest);
  }
  return fmt::format("choose from: {}{}", fmt::join(choices | std::views::take(max_listed_choices), ", "),
                     choices.size() > max_listed_choices ? ", ..." : "");
}

}  // namespace morphflow
