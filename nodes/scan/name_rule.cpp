#include "nodes/scan/name_rule.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <boost/regex.hpp>
#include <nlohmann/json.hpp>

#include "engine/data/errors.hpp"
#include "nodes/corpus/trial.hpp"
#include "nodes/embedded.hpp"

namespace morphflow {

struct NameRule::Compiled {
  boost::regex expression;
};

NameRule::NameRule(const std::string& pattern, Attributes fixed) : fixed_(std::move(fixed)) {
  // Python spells a named group with a P.
  const std::string text = boost::replace_all_copy(pattern, "(?P<", "(?<");
  try {
    const boost::regex expression(
        fmt::format(R"((?<=/)(?:{})(?:\.[a-z0-9]+)?\z)", text.substr(text.starts_with('^') ? 1 : 0)),
        boost::regex::icase);
    compiled_ = std::make_shared<const Compiled>(expression);
  } catch (const boost::regex_error& error) {
    throw InputError("the pattern '{}' is not a regular expression: {}", pattern,
                     boost::regex_traits<char>().error_string(error.code()));
  }
  static const boost::regex group(R"(\(\?<(\w+)>)");
  for (boost::sregex_iterator found(text.begin(), text.end(), group), end; found != end; ++found) {
    groups_.push_back((*found)[1]);
  }
}

std::optional<Attributes> NameRule::match(const std::filesystem::path& photo) const {
  boost::smatch found;
  if (!boost::regex_search(photo.native(), found, compiled_->expression)) {
    return std::nullopt;
  }
  Attributes columns = fixed_;
  for (const std::string& group : groups_) {
    if (found[group].matched) {
      columns.set(column_name(group), found[group]);
    }
  }
  return columns;
}

const std::vector<NameRule>& known_layouts() {
  static const std::vector<NameRule> rules = [] {
    std::vector<NameRule> read;
    for (const auto& rule : nlohmann::json::parse(embedded_file("scan/layouts.json"))) {
      Attributes fixed;
      for (const auto& [column, value] : rule.items()) {
        fixed.set(column, value);
      }
      fixed.erase("pattern");
      read.emplace_back(rule.at("pattern"), std::move(fixed));
    }
    return read;
  }();
  return rules;
}

}  // namespace morphflow
