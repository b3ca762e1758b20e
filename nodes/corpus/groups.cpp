#include "nodes/corpus/groups.hpp"

#include <algorithm>
#include <map>

#include "engine/graph/diagnostic.hpp"
#include "nodes/corpus/trial.hpp"

namespace morphflow {

std::string known_column(const Rows& rows, const std::string& asked, const std::string& parameter) {
  std::string name = column_name(asked);
  if (!is_standard_column(name) &&
      std::ranges::none_of(rows, [&](const RowPtr& row) { return row->attributes.contains(name); })) {
    throw InputError("the rows have no column '{}'; {}", asked, suggest(name, attribute_names(rows))).at(parameter);
  }
  return name;
}

bool describes_only_morphs(const Rows& rows, const std::string& attribute) {
  return attribute == "tool" ||
         std::ranges::all_of(rows, [&](const RowPtr& row) { return is_morph(*row) || (*row)[attribute].empty(); });
}

std::vector<Group> group_by(const Rows& rows, const std::string& attribute) {
  std::map<std::string, std::vector<std::size_t>> members;
  std::vector<std::size_t> in_every_group;
  const bool is_for_morphs = describes_only_morphs(rows, attribute);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::string& value = (*rows[i])[attribute];
    (is_for_morphs && !is_morph(*rows[i]) ? in_every_group : members[value]).push_back(i);
  }
  std::vector<Group> groups;
  for (const auto& [value, own] : members) {
    Group& group = groups.emplace_back(Group{.value = value, .members = {}});
    std::ranges::merge(own, in_every_group, std::back_inserter(group.members));
  }
  return groups;
}

}  // namespace morphflow
