#pragma once

#include <atomic>
#include <memory>
#include <string>

namespace morphflow {

// How far a run is. Any thread may read it meanwhile.
struct Progress {
  struct Count {
    std::atomic<std::size_t> done = 0;
    std::atomic<std::size_t> total = 0;
  };
  struct LongFit {
    std::string label;
    std::size_t done;
    std::size_t total;
    std::string remark;
  };

  // Rows that are mapped from their source, fits, and rows that are mapped with a fitted value.
  Count rows;
  Count fits;
  Count fitted_rows;
  // What a fit that is running last reported, if any has.
  std::atomic<std::shared_ptr<const LongFit>> long_fit;
};

}  // namespace morphflow
