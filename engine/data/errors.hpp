#pragma once

#include <stdexcept>
#include <string>
#include <utility>

#include <fmt/format.h>

namespace morphflow {

// The command line, the graph or an input list is wrong. The user can mend it, and the message says how.
class InputError : public std::runtime_error {
 public:
  template <class... Args>
  explicit InputError(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}

  // Names the parameter or port at fault, so that the message can point at it in the graph.
  [[nodiscard]] InputError at(std::string key) const {
    InputError error = *this;
    error.key_ = std::move(key);
    return error;
  }
  [[nodiscard]] const std::string& key() const { return key_; }

 private:
  std::string key_;
};

// The run cannot go on.
class RunError : public std::runtime_error {
 public:
  template <class... Args>
  explicit RunError(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

// This row's content is unusable, and will be every time, so the verdict is cached. Any other exception from a map
// also costs one row, but counts as a fault that may pass and is tried again by the next run.
class BadRow : public std::runtime_error {
 public:
  template <class... Args>
  explicit BadRow(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

// The user asked the run to stop.
class Interrupted : public std::runtime_error {
 public:
  Interrupted() : std::runtime_error("interrupted") {}
};

}  // namespace morphflow
