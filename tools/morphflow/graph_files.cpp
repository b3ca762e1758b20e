#include "tools/morphflow/graph_files.hpp"

#include <algorithm>

#include <fmt/ranges.h>

#include "engine/graph/graph_file.hpp"
#include "engine/graph/graph_help.hpp"
#include "tools/morphflow/terminal.hpp"

namespace morphflow {
namespace {

namespace fs = std::filesystem;

// A build folder is laid out like an installation.
fs::path shipped_folder() { return fs::weakly_canonical(program_path().parent_path() / "../share/morphflow/graphs"); }

}  // namespace

fs::path program_path() { return fs::read_symlink("/proc/self/exe"); }

std::vector<std::string> shipped_graphs() {
  std::vector<std::string> names;
  std::error_code none_installed;
  for (const fs::path& file : fs::directory_iterator(shipped_folder(), none_installed)) {
    if (file.extension() == ".yaml") {
      names.push_back(file.stem());
    }
  }
  std::ranges::sort(names);
  return names;
}

Source find_graph(const fs::path& name) {
  fs::path path = name;
  if (!name.has_parent_path() && !fs::is_regular_file(name)) {
    const std::string bare = name.extension() == ".yaml" ? name.stem() : name;
    if (!std::ranges::contains(shipped_graphs(), bare)) {
      const bool is_here = fs::is_regular_file(bare + ".yaml");
      throw InputError("there is no file or shipped graph '{}'; {}", name.string(),
                       is_here ? fmt::format("did you mean '{}.yaml'?", bare) : suggest(bare, shipped_graphs()));
    }
    path = shipped_folder() / (bare + ".yaml");
  }
  Source source = read_source(path);
  source.library = shipped_folder();
  return source;
}

std::string graph_help_text(const fs::path& name) {
  if (name.empty()) {
    return wrapped(fmt::format("Shipped graphs: {}. After a graph's name, --help lists its params.",
                               fmt::join(shipped_graphs(), ", ")),
                   0);
  }
  const Source source = find_graph(name);
  const GraphHelp help = help_for(source);
  std::string text = fmt::format("{}\n\n{}{}", source.path.string(), help.summary, help.summary.empty() ? "" : "\n\n");
  text += help.params.empty() ? "It has no params.\n" : "Params, with their defaults:\n";
  for (const auto& [param, fallback, doc] : help.params) {
    text += fmt::format("  {}={}\n{}", param, fallback.empty() ? "  (required)" : fallback,
                        doc.empty() ? "" : wrapped(doc, 6));
  }
  text += help.sweeps.empty() ? "" : "\nSweeps, which name=a,b narrows:\n";
  for (const GraphHelp::Setting& sweep : help.sweeps) {
    text += fmt::format("  {}={}\n", sweep.name, sweep.values.empty() ? "  (from the data)" : sweep.values);
  }
  return text;
}

}  // namespace morphflow
