#include "engine/plan/row_lists.hpp"

#include <algorithm>
#include <ranges>

#include <boost/unordered/unordered_flat_set.hpp>

namespace morphflow {
namespace {

using Members = boost::unordered_flat_set<const Row*>;

template <class Known, class Make>
auto& remembered(Known& known, const typename Known::key_type& key, const Make& make) {
  const auto found = known.find(key);
  return (found != known.end() ? found : known.emplace(key, make()).first)->second;
}

bool has_earlier_parents(const RowPtr& a, const RowPtr& b) {
  if (a->parents.size() != b->parents.size()) {
    return a->parents.size() > b->parents.size();
  }
  return std::ranges::lexicographical_compare(a->parents, b->parents, {}, &Row::id, &Row::id);
}

}  // namespace

SharedRows RowLists::share(Rows rows) {
  return remembered(shared_, Digest::of(bytes_of(std::span(rows))),
                    [&] { return std::make_shared<const Rows>(std::move(rows)); });
}

SharedRows RowLists::intersect(const SharedRows& rows, const SharedRows& others) {
  return remembered(intersections_, {rows, others}, [&] {
    Members allowed(others->size());
    std::ranges::for_each(*others, [&](const RowPtr& row) { allowed.insert(row.get()); });
    Rows kept;
    std::ranges::copy_if(*rows, std::back_inserter(kept),
                         [&](const RowPtr& row) { return allowed.contains(row.get()); });
    return share(std::move(kept));
  });
}

SharedRows RowLists::unite(const std::vector<SharedRows>& lists) {
  return remembered(unions_, lists, [&] {
    Members seen;
    Rows all;
    for (const SharedRows& rows : lists) {
      std::ranges::copy_if(*rows, std::back_inserter(all),
                           [&](const RowPtr& row) { return seen.insert(row.get()).second && row->failure.empty(); });
    }
    return share(std::move(all));
  });
}

SharedRows RowLists::parents_of(const SharedRows& rows) {
  return remembered(parents_, rows, [&] { return share(morphflow::parents_of(*rows)); });
}

SharedRows RowLists::by_parents(const SharedRows& rows) {
  return remembered(by_parents_, rows, [&] {
    if (std::ranges::is_sorted(*rows, has_earlier_parents)) {
      return rows;
    }
    Rows sorted = *rows;
    std::ranges::stable_sort(sorted, has_earlier_parents);
    return share(std::move(sorted));
  });
}

const RowLists::Addressed& RowLists::by_address(const SharedRows& rows, const Reads& reads) {
  return remembered(by_address_, {rows, reads.attributes, reads.files}, [&] {
    std::vector<std::pair<Digest, const RowPtr*>> addressed;
    for (const RowPtr& row : *rows) {
      if (row->failure.empty()) {
        addressed.emplace_back(reads.address_of(*row), &row);
      }
    }
    std::ranges::sort(addressed);
    Rows sorted;
    sorted.reserve(addressed.size());
    Hasher addresses;
    for (const auto& [address, row] : addressed) {
      addresses.add(address);
      sorted.push_back(*row);
    }
    return Addressed{.rows = share(std::move(sorted)), .digest = addresses.digest()};
  });
}

}  // namespace morphflow
