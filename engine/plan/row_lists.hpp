#pragma once

#include <map>
#include <unordered_map>
#include <vector>

#include "engine/plan/work.hpp"

namespace morphflow {

// A sweep has thousands of instances and a few lists of rows. So equal lists become one, which can be compared by
// address, and whatever is worked out from lists is worked out once. Their arguments must have come from share().
class RowLists {
 public:
  struct Addressed {
    SharedRows rows;
    Digest digest;
  };

  SharedRows share(Rows rows);

  // Those of `rows` that are in `others` too.
  SharedRows intersect(const SharedRows& rows, const SharedRows& others);
  // Each row once, without those that are already unusable.
  SharedRows unite(const std::vector<SharedRows>& lists);
  SharedRows parents_of(const SharedRows& rows);
  // Children of the same parents become neighbours.
  SharedRows by_parents(const SharedRows& rows);
  // In the order of their addresses, with the digest of those. A row that is already unusable has no part in a fit, so
  // a missing file does not keep the fit out of the cache.
  const Addressed& by_address(const SharedRows& rows, const Reads& reads);

 private:
  using ReadList = std::tuple<SharedRows, std::set<std::string>, std::set<std::string>>;

  std::unordered_map<Digest, SharedRows> shared_;
  std::map<std::pair<SharedRows, SharedRows>, SharedRows> intersections_;
  std::map<std::vector<SharedRows>, SharedRows> unions_;
  std::map<SharedRows, SharedRows> parents_;
  std::map<SharedRows, SharedRows> by_parents_;
  std::map<ReadList, Addressed> by_address_;
};

}  // namespace morphflow
