#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "engine/data/digest.hpp"
#include "engine/data/tensor.hpp"

// The bytes of cache entries.
namespace morphflow {

struct Value;

struct Failure {
  // The recipe of the column that failed. Node names are not stored, since another graph may use the entry.
  Digest column{};
  std::string reason{};
  bool may_pass = false;
};

// What a column holds for one row.
struct Cell {
  Tensor tensor{};
  std::shared_ptr<const Failure> failure{};
};

struct LostRow {
  Digest address;
  Failure failure;
};

// A fit remembers the rows that it lost, so that a run that finds it in the cache reports the same failures.
struct FitRecord {
  std::shared_ptr<const Value> value{};
  std::vector<LostRow> lost{};
};

std::string encode(const Cell& cell);
std::string encode(const FitRecord& record);
// The same bytes, without a copy of the arrays. The pieces are valid during the call.
void encode(const FitRecord& record, const std::function<void(std::span<const std::string_view> pieces)>& use);

// The bytes must come from encode(); the cache's checksums see to that.
Cell decode_cell(std::string_view bytes);
FitRecord decode_fit(std::string_view bytes);

}  // namespace morphflow
