#include <ranges>

#include "tools/morphflow/commands.hpp"
#include "tools/morphflow/graph_files.hpp"
#include "tools/morphflow/memory.hpp"
#include "tools/morphflow/preview.hpp"
#include "tools/morphflow/supervised_run.hpp"
#include "tools/morphflow/terminal.hpp"

namespace morphflow {
namespace {

namespace fs = std::filesystem;
using Role = NodeSpec::Role;

constexpr std::size_t usual_rows = 24;
constexpr std::size_t numbers_on_a_terminal = 8;
// No row is added to a sheet that has this many pictures: by default, and however many rows are asked for.
constexpr std::size_t usual_tiles = 96;
constexpr std::size_t max_tiles = 2000;

class Show {
 public:
  Show(const ShowArguments& arguments, const GraphNode& node)
      : arguments_(arguments),
        node_(node),
        cache_(open_cache(arguments.cache)),
        plan_(plan_for(arguments, cache_, {.target_rows = arguments.rows.value_or(usual_rows)})),
        preview_(node.kind, is_terminal(stdout) ? numbers_on_a_terminal : std::numeric_limits<std::ptrdiff_t>::max()) {}

  void show() {
    node_.spec->role == Role::rows || node_.kind.flow == Flow::rows ? list_rows() : compute();
    if (const TextTable table = preview_.table(); !table.rows.empty()) {
      print(table);
    }
    if (shown_ < offered_) {
      say(fmt::format("These are {} of {} rows; --rows N asks for more.", shown_, offered_));
    }
    if (preview_.sheet().size() > 0) {
      write_sheet();
    }
  }

 private:
  [[nodiscard]] Texts outputs() const {
    const Texts& all = node_.spec->outputs;
    const auto named =
        std::ranges::find_if(all, [&](const auto& it) { return arguments_.until == node_.name + "." + it; });
    if (named != all.end()) {
      return {*named};
    }
    return all.empty() ? Texts{""} : all;
  }

  [[nodiscard]] std::span<const Instance> instances_of(const std::string& output) const {
    const auto found = plan_.instances.find(Reference{.node = node_.name, .output = output}.text());
    return found == plan_.instances.end() ? std::span<const Instance>() : found->second;
  }

  // Rows cost nothing to list, so all are, unless fewer are asked for.
  void list_rows() {
    for (const std::string& output : outputs()) {
      for (const Instance& instance : instances_of(output)) {
        Coordinates at = instance.coordinates;
        if (!output.empty()) {
          at.set("output", output);
        }
        offered_ += instance.rows->size();
        for (const RowPtr& row : *instance.rows | std::views::take(arguments_.rows.value_or(instance.rows->size()))) {
          preview_.add_row(at, *row);
          ++shown_;
        }
      }
    }
  }

  void compute() {
    Runner runner(plan_, cache_, {.interrupt = interrupt_flag()});
    run_with_progress(runner, memory_of_job());
    for (const auto [target, whole] : std::views::zip(plan_.targets, instances_of(""))) {
      if (target.fit != nullptr) {
        preview_.add_value(target.coordinates, *runner.value_of(*target.fit));
        continue;
      }
      offered_ += whole.rows->size();
      const Layout layout = runner.layout_of(*target.column);
      for (const RowPtr& row : *target.rows) {
        if (preview_.sheet().size() < (arguments_.rows ? max_tiles : usual_tiles)) {
          preview_.add_cell(target.coordinates, *row, runner.read(*target.column, {row}).front(), layout);
          ++shown_;
        }
      }
    }
  }

  void write_sheet() const {
    const fs::path usual = fs::path("results") / fmt::format("{}.{}.png", arguments_.graph.stem().string(), node_.name);
    const fs::path path = arguments_.sheet.empty() ? usual : arguments_.sheet;
    write_private_file(path, preview_.sheet().png());
    say("Contact sheet: " + path.string());
  }

  const ShowArguments& arguments_;
  const GraphNode& node_;
  Cache cache_;
  const Plan& plan_;
  Preview preview_;
  std::size_t offered_ = 0;
  std::size_t shown_ = 0;
};

}  // namespace

void show_command(const ShowArguments& arguments) {
  if (!arguments.sheet.empty() && arguments.sheet.extension() != ".png") {
    throw InputError("the name of a contact sheet must end in .png");
  }
  Graph graph = Graph::parse(find_graph(arguments.graph), arguments.overrides);
  const GraphNode& node = graph.stop_at(arguments.until);
  if (node.spec->role == Role::output) {
    run_command(arguments);
  } else {
    run_interruptibly(arguments.threads, [&] { Show(arguments, node).show(); });
  }
}

}  // namespace morphflow
