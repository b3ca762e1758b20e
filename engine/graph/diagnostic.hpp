#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "engine/data/errors.hpp"

namespace morphflow {

struct Source;

// A stretch of one line in a graph file or a command-line word. Lines and columns count from 0.
struct Location {
  std::shared_ptr<const Source> source{};
  std::size_t line = 0;
  std::size_t column = 0;
  std::size_t length = 1;
};

struct Source {
  // Empty for the command line.
  std::filesystem::path path{};
  std::string text{};
  // What the names of its nodes start with: empty in the main graph, "data." in a subgraph called data.
  std::string scope{};
  Location included_from{};
  // Where a subgraph's file is looked for if it is not beside this one.
  std::filesystem::path library{};
  // If set, it collects the text of each subgraph's file by its path, and a file that it holds is not read again.
  std::shared_ptr<std::map<std::string, std::string>> texts{};

  [[nodiscard]] std::string_view line(std::size_t index) const;
};

struct Diagnostic {
  Location location{};
  std::string message{};
  std::string hint{};

  // The place and message, then the line with a caret and the hint under it.
  [[nodiscard]] std::string render() const;
};

// One or more mistakes in a graph, each with its place.
class GraphError : public InputError {
 public:
  explicit GraphError(std::vector<Diagnostic> diagnostics);
  GraphError(Location location, std::string message, std::string hint = {})
      : GraphError({{.location = std::move(location), .message = std::move(message), .hint = std::move(hint)}}) {}

  // For what cannot be checked because of a mistake that has been reported already.
  static GraphError echo() { return GraphError(std::vector<Diagnostic>()); }

  [[nodiscard]] const std::vector<Diagnostic>& diagnostics() const { return diagnostics_; }

 private:
  std::vector<Diagnostic> diagnostics_;
};

// Lets checking go on after a mistake, so that the user hears of all of them at once.
class Mistakes {
 public:
  // Runs the check, and returns whether it passed.
  template <class Check>
  bool attempt(const Check& check) {
    try {
      check();
      return true;
    } catch (const GraphError& error) {
      add(error);
      return false;
    }
  }

  void add(const GraphError& error);
  [[nodiscard]] bool empty() const { return found_.empty(); }
  // They come file by file, in the order of their lines.
  void throw_if_any() const;

 private:
  std::vector<Diagnostic> found_;
};

// "did you mean 'levels'?" if one of the choices is near the word; otherwise a list of them.
std::string suggest(std::string_view word, const std::vector<std::string>& choices);

}  // namespace morphflow
