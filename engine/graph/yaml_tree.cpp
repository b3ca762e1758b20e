#include "engine/graph/yaml_tree.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>
#include <sstream>

#include <fmt/ranges.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

namespace morphflow {
namespace {

std::size_t depth_of(const Yaml& node) {
  std::size_t deepest = 0;
  for (const Yaml& item : node.items) {
    deepest = std::max(deepest, depth_of(item));
  }
  return deepest + 1;
}

// Drops the repeated keys of a finished map, and replaces `<<` by the keys that the map does not set itself.
void settle_keys(Yaml& map, Mistakes& mistakes) {
  std::set<std::string> seen;
  Yaml distinct{.form = map.form, .location = map.location};
  for (auto [key, item] : std::views::zip(map.keys, map.items)) {
    if (seen.insert(key.scalar("a key")).second) {
      distinct.keys.push_back(std::move(key));
      distinct.items.push_back(std::move(item));
    } else {
      mistakes.add({key.location, fmt::format("'{}' is given twice", key.text), "remove or rename one of them"});
    }
  }
  map = std::move(distinct);
  const auto position = std::ranges::find(map.keys, "<<", &Yaml::text) - map.keys.begin();
  if (position == std::ssize(map.keys)) {
    return;
  }
  const Yaml merged = std::move(map.items[position]);
  map.keys.erase(map.keys.begin() + position);
  map.items.erase(map.items.begin() + position);
  for (const Yaml& other : merged.form == Yaml::Form::list ? merged.items : std::vector{merged}) {
    other.expect_map("what << merges");
    for (std::size_t i = 0; i < other.keys.size(); ++i) {
      if (seen.insert(other.keys[i].text).second) {
        map.keys.push_back(other.keys[i]);
        map.items.push_back(other.items[i]);
      }
    }
  }
}

class TreeBuilder final : public YAML::EventHandler {
 public:
  TreeBuilder(std::shared_ptr<const Source> source, Mistakes& mistakes)
      : source_(std::move(source)), mistakes_(mistakes) {
    root_.location.source = source_;
  }

  [[nodiscard]] Location place_of(const YAML::Mark& mark, std::size_t length = 1) const {
    return {.source = source_,
            .line = static_cast<std::size_t>(std::max(mark.line, 0)),
            .column = static_cast<std::size_t>(std::max(mark.column, 0)),
            .length = length};
  }

  [[nodiscard]] Location innermost_place() const {
    return open_.empty() ? root_.location : open_.back().first.location;
  }

  Yaml finish() { return std::move(root_); }

  void OnDocumentStart(const YAML::Mark& /*mark*/) override { ++documents_; }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override { add({.location = place_of(mark)}, anchor); }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchored_.find(anchor);
    if (found == anchored_.end()) {
      throw GraphError(place_of(mark), "an alias cannot stand inside its own anchor", "write the value out");
    }
    count(place_of(mark), found->second.size(), depth_of(found->second));
    add(found->second, YAML::NullAnchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                const std::string& text) override {
    // yaml-cpp lets an unclosed quote swallow the lines after it.
    const std::string_view rest =
        std::string_view(source_->text).substr(std::min<std::size_t>(mark.pos, source_->text.size()));
    if (rest.starts_with('"') || rest.starts_with('\'')) {
      const std::size_t end = rest.find_first_of(std::string{rest.front(), '\n'}, 1);
      if (end == std::string_view::npos || rest[end] == '\n') {
        throw GraphError(place_of(mark), "this quote is not closed on its line", "add the closing quote");
      }
    }
    add({.form = Yaml::Form::scalar, .location = place_of(mark, text.size()), .text = text}, anchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(Yaml::Form::list, mark, anchor);
  }

  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(Yaml::Form::map, mark, anchor);
  }

 private:
  void count(const Location& location, std::size_t nodes, std::size_t depth) {
    nodes_ += nodes;
    if (nodes_ > Yaml::max_nodes) {
      throw GraphError(location, fmt::format("a graph file may hold at most {} values", Yaml::max_nodes));
    }
    if (open_.size() + depth > Yaml::max_depth) {
      throw GraphError(location, fmt::format("a graph file may nest at most {} deep", Yaml::max_depth));
    }
  }

  void open(Yaml::Form form, const YAML::Mark& mark, YAML::anchor_t anchor) {
    count(place_of(mark), 0, 1);
    open_.emplace_back(Yaml{.form = form, .location = place_of(mark)}, anchor);
  }

  void close() {
    auto [node, anchor] = std::move(open_.back());
    open_.pop_back();
    if (node.form == Yaml::Form::map) {
      settle_keys(node, mistakes_);
    }
    add(std::move(node), anchor);
  }

  void add(Yaml node, YAML::anchor_t anchor) {
    count(node.location, anchor == YAML::NullAnchor ? 1 : node.size(), 0);
    if (anchor != YAML::NullAnchor) {
      anchored_[anchor] = node;
    }
    if (!open_.empty()) {
      Yaml& parent = open_.back().first;
      const bool is_key = parent.form == Yaml::Form::map && parent.keys.size() == parent.items.size();
      (is_key ? parent.keys : parent.items).push_back(std::move(node));
    } else if (documents_ == 1) {
      root_ = std::move(node);
    } else if (node.form != Yaml::Form::null) {
      mistakes_.add(
          {node.location, "a graph file holds one YAML document, and this is a second", "remove the `---` above it"});
    }
  }

  std::shared_ptr<const Source> source_;
  Mistakes& mistakes_;
  std::vector<std::pair<Yaml, YAML::anchor_t>> open_;
  std::map<YAML::anchor_t, Yaml> anchored_;
  std::size_t nodes_ = 0;
  int documents_ = 0;
  Yaml root_;
};

bool is_unclosed(const std::string& complaint) {
  return complaint == YAML::ErrorMsg::END_OF_MAP_FLOW || complaint == YAML::ErrorMsg::END_OF_SEQ_FLOW;
}

std::string syntax_hint(std::string_view line, const std::string& complaint) {
  if (line.contains("${")) {
    return "write $name, without braces";
  }
  if (line.contains('\t')) {
    return "indent with spaces, not tabs";
  }
  if (is_unclosed(complaint)) {
    return "a comma or a closing bracket is missing after this";
  }
  if (complaint.starts_with(YAML::ErrorMsg::UNKNOWN_ANCHOR)) {
    return "define it above, with &name";
  }
  return "check the indentation, colons and brackets of this line and the one above";
}

}  // namespace

Yaml Yaml::parse(const std::shared_ptr<const Source>& source, Mistakes& mistakes) {
  TreeBuilder builder(source, mistakes);
  std::istringstream stream(source->text);
  try {
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(builder)) {
    }
  } catch (const YAML::Exception& error) {
    // The parser notices a bracket that is left open only some lines on.
    const Location location = is_unclosed(error.msg) ? builder.innermost_place() : builder.place_of(error.mark);
    throw GraphError(location, "this is not valid YAML: " + error.msg,
                     syntax_hint(source->line(location.line), error.msg));
  }
  return builder.finish();
}

const Yaml* Yaml::find(std::string_view key) const {
  const auto found = std::ranges::find(keys, key, &Yaml::text);
  return found == keys.end() ? nullptr : &items[found - keys.begin()];
}

std::size_t Yaml::size() const {
  std::size_t size = 1 + keys.size();
  for (const Yaml& item : items) {
    size += item.size();
  }
  return size;
}

std::string Yaml::flow_text() const {
  std::vector<std::string> parts;
  parts.reserve(items.size());
  for (std::size_t i = 0; i < items.size(); ++i) {
    parts.push_back((form == Form::map ? keys[i].text + ": " : "") + items[i].flow_text());
  }
  if (form == Form::map) {
    return fmt::format("{{{}}}", fmt::join(parts, ", "));
  }
  return form == Form::list ? fmt::format("[{}]", fmt::join(parts, ", ")) : text;
}

const std::string& Yaml::scalar(std::string_view what) const {
  if (form != Form::scalar) {
    throw GraphError(location, fmt::format("{} must be a single value", what));
  }
  return text;
}

void Yaml::expect_map(std::string_view what) const {
  if (form != Form::map) {
    throw GraphError(location, fmt::format("{} must be a map of `name: value`", what));
  }
}

std::vector<Yaml> Yaml::scalars(std::string_view what) const {
  if (form == Form::scalar) {
    return {*this};
  }
  if (form == Form::map || std::ranges::count(items, Form::scalar, &Yaml::form) != std::ssize(items)) {
    throw GraphError(location, fmt::format("{} must be a value or a list of values", what));
  }
  return items;
}

}  // namespace morphflow
