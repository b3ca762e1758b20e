#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "engine/graph/yaml_tree.hpp"

namespace morphflow {

using YamlByName = std::map<std::string, Yaml>;

// What a param's name is made of.
inline constexpr std::string_view word_letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

// What `$name` can stand for in one file.
class Variables {
 public:
  void set(const std::string& name, Yaml value) { values_[name] = std::move(value); }
  // For a param that has no value because of a mistake. Each use of it is an echo of that.
  void spoil(const std::string& name);

  [[nodiscard]] const YamlByName& values() const { return values_; }
  [[nodiscard]] std::vector<std::string> names() const;

  // Replaces every `$name`, looking first in `local`, and `$$` by `$`. Throws GraphError for an unknown name.
  [[nodiscard]] Yaml substitute(const Yaml& yaml, const YamlByName& local = {}) const;

 private:
  [[nodiscard]] Yaml substitute_scalar(const Yaml& yaml, const YamlByName& local) const;
  [[nodiscard]] const Yaml& value_of(const std::string& name, const Location& location, const YamlByName& local) const;

  YamlByName values_;
  std::set<std::string> spoiled_;
};

// Every name that follows a `$` in the tree's values.
std::set<std::string> names_used_in(const Yaml& yaml);

}  // namespace morphflow
