#include <nlohmann/json.hpp>

#include "engine/graph/graph_file.hpp"
#include "engine/graph/graph_help.hpp"
#include "engine/plan/plan.hpp"
#include "tests/engine/toy_nodes.hpp"

namespace morphflow::test {
namespace {

// Sweeps within the stated limits can take the sanitized planner longer than a fuzzer should wait.
constexpr std::size_t max_variants = 40;

// The first line is an override, unless it is empty. What follows `#part` is saved as part.yaml.
void read_and_plan(std::string_view input) {
  static const Unfinished folder(std::filesystem::temp_directory_path());
  static Cache cache(folder.path() / "cache", [](const std::string&) {});
  world().rows = toy_rows(6);
  const std::size_t end = std::min(input.find('\n'), input.size());
  const Texts overrides = end == 0 ? Texts() : Texts{std::string(input.substr(0, end))};
  write_file(folder.path() / "graph.yaml", input.substr(end, input.find("#part", end) - end));
  write_file(folder.path() / "part.yaml", input.substr(std::min(input.find("#part"), input.size())));

  const Source source = read_source(folder.path() / "graph.yaml");
  Mistakes mistakes;
  Graph graph = Graph::parse_sound_part(source, overrides, mistakes);
  std::ignore = graph.resolved();
  mistakes.attempt([&] { help_for(source); });
  std::size_t points = 1;
  for (const GraphNode& node : graph.nodes) {
    points = std::min(points * node.variants.size(), max_variants);
  }
  if (points < max_variants) {
    make_plan(std::move(graph), cache, {.will_run = false});
  }
  mistakes.throw_if_any();
}

}  // namespace
}  // namespace morphflow::test

// Any text must give a plan or an InputError that says something.
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {  // NOLINT(readability-identifier-naming)
  try {
    morphflow::test::read_and_plan({bytes, size});
  } catch (const morphflow::InputError& error) {
    if (*error.what() == '\0') {
      std::abort();
    }
  }
  return 0;
}
