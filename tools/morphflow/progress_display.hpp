#pragma once

#include <chrono>
#include <functional>
#include <string>
#include <thread>

namespace morphflow {

// Shows how far some work is for as long as it lives: as a bar on a terminal, and as a line now and then in a log.
class ProgressDisplay {
 public:
  struct Reading {
    // What is counted, as "photos". The rate starts afresh when this changes.
    std::string unit;
    std::size_t done;
    std::size_t total;
    std::string remark{};
  };

  // `read` is called from another thread.
  explicit ProgressDisplay(std::function<Reading()> read);

 private:
  std::jthread thread_;
};

}  // namespace morphflow
