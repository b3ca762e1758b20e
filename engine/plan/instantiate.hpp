#pragma once

#include <map>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "engine/plan/leak_check.hpp"
#include "engine/plan/plan.hpp"
#include "engine/plan/row_lists.hpp"

namespace morphflow {

// A node at one point of the sweep.
struct Request {
  // The node's inputs, in its order, at one point of the axes that it gathers.
  struct Part {
    Coordinates coordinates{};
    std::vector<const Instance*> inputs{};
  };

  const GraphNode* node = nullptr;
  const Variant* variant = nullptr;
  Coordinates coordinates{};
  std::vector<Part> parts{};
};

// Turns requests into the plan's columns, fits and outputs, and merges those that are equal.
class Instantiator {
 public:
  Instantiator(Plan& plan, Planning& planning, const PlanOptions& options, LeakCheck& leak_check, RowLists& lists)
      : plan_(plan), planning_(planning), options_(options), leak_check_(leak_check), lists_(lists) {}

  // The instances that the node gives, each with the name of its output. Throws GraphError.
  std::vector<std::pair<std::string, Instance>> instantiate(const Request& request);

 private:
  std::vector<std::pair<std::string, Instance>> add_rows(const Request& request);
  const Column& add_column(Work work);
  const Fit& add_fit(Work work);
  const Fit& add_fitted(const Request& request);
  void add_output(Work work);

  void connect_and_check(const Work& work);
  // `narrows` is whether the `rows` port applies.
  Work wire_up(const Request& request, bool narrows = true);
  Work wire_to_own_fit(const Request& request);
  void add_wires(const Request& request, const Request::Part& part, bool narrows, Work& work);
  SharedRows intersect(const SharedRows& rows, const SharedRows& others);
  SharedRows rows_of_map(const Work& work);
  void keep_used_rows(Work& work);
  SharedRows training_of(const Work& work);

  Plan& plan_;
  Planning& planning_;
  const PlanOptions& options_;
  LeakCheck& leak_check_;
  RowLists& lists_;
  std::unordered_set<Digest> checked_;
  std::unordered_map<Digest, Column*> columns_;
  std::unordered_map<Digest, Fit*> fits_;
  std::map<std::pair<const Variant*, SharedRows>, SharedRows> used_;
  std::map<const Variant*, SharedRows> trained_on_;
};

}  // namespace morphflow
