#include "engine/run/runner.hpp"

#include <algorithm>
#include <deque>
#include <ranges>

#include <tbb/flow_graph.h>
#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include "engine/data/value.hpp"
#include "engine/run/chain_reader.hpp"
#include "engine/run/fit_gate.hpp"
#include "engine/run/fit_journal.hpp"
#include "engine/run/pass_mapper.hpp"

namespace morphflow {
namespace {

namespace flow = tbb::flow;

// Enough rows that handing them to a thread costs little, and few enough that the threads finish together.
constexpr std::size_t rows_per_task = 8;

void report_lost(const Fit& fit, const std::vector<LostRow>& lost, Ledger& ledger) {
  const auto report = [&](const RowPtr& row) {
    for (const LostRow& match : std::ranges::equal_range(lost, fit.reads.address_of(*row), {}, &LostRow::address)) {
      ledger.report(row, match.failure);
    }
  };
  for (const SharedRows& rows : lost.empty() ? std::vector<SharedRows>() : fit.seen) {
    for (const RowPtr& row : *rows) {
      report(row);
      std::ranges::for_each(row->parents, report);
    }
  }
}

// Says which node an error came from.
template <class Body>
auto naming(const Work& work, const Body& body) {
  try {
    return body();
  } catch (const Interrupted&) {
    throw;
  } catch (const std::exception& error) {
    throw RunError("{}: {}", work.label(), error.what());
  }
}

// Keeps what is safe in a file name, and writes the rest as %XX, so that different coordinates give different names.
std::string for_file_name(std::string_view text) {
  std::string name;
  for (const unsigned char letter : text) {
    const bool is_safe = std::isalnum(letter) != 0 || letter == '-' || letter == '_' || letter == '.';
    name += is_safe ? std::string(1, static_cast<char>(letter)) : fmt::format("%{:02X}", letter);
  }
  return name;
}

}  // namespace

class Runner::FolderWriter final : public Writer {
 public:
  FolderWriter(Runner& runner, const Step& step) : runner_(runner), step_(step) {}

  std::filesystem::path file(const std::filesystem::path& name) override {
    std::string stem = name.stem();
    for (const auto& [axis, value] : step_.output->coordinates) {
      stem += fmt::format(".{}={}", axis, for_file_name(value));
    }
    const std::filesystem::path relative = (name.parent_path() / (stem + name.extension().string())).lexically_normal();
    if (relative.is_absolute() || *relative.begin() == "..") {
      throw RunError("{} is outside the results folder", name.string());
    }
    const std::scoped_lock lock(runner_.mutex_);
    if (!runner_.files_.insert(relative).second) {
      throw RunError("{} would be written twice", relative.string());
    }
    std::filesystem::create_directories((runner_.options_.folder / relative).parent_path());
    return runner_.options_.folder / relative;
  }

  void publish(std::any finding) override {
    const std::scoped_lock lock(runner_.mutex_);
    runner_.findings_.emplace(&step_, Finding{.output = step_.output, .content = std::move(finding)});
  }

 private:
  Runner& runner_;
  const Step& step_;
};

// A node per step, joined as the plan says. Passes feed their rows to one shared stream:
//
//   pass -> queue -> limiter -> map -> (once a pass has no rows left) its successors
//
// The limiter admits a few tasks per thread, and their tensors go to the cache, so memory does not grow with the rows.
class Runner::FlowGraph {
 public:
  explicit FlowGraph(Runner& runner)
      : runner_(runner),
        queue_(graph_),
        limiter_(graph_, 2 * static_cast<std::size_t>(tbb::this_task_arena::max_concurrency())),
        mapper_(graph_, flow::unlimited, [this](const Task& task) { map(task); }),
        fitter_(graph_, flow::unlimited, [this](Vertex* vertex) { fit(*vertex); }),
        gate_(runner.options_.memory_for_fits) {
    flow::make_edge(queue_, limiter_);
    flow::make_edge(limiter_, mapper_);
    flow::make_edge(mapper_, limiter_.decrementer());
    for (const Step& step : runner.plan_.steps) {
      vertices_.emplace_back(*this, step);
    }
    for (Vertex& vertex : vertices_) {
      for (const std::size_t other : vertex.step.after) {
        flow::make_edge(vertices_[other].done, vertex.start);
      }
    }
  }

  void run() {
    for (Vertex& vertex : vertices_) {
      if (vertex.step.after.empty()) {
        vertex.start.try_put({});
      }
    }
    graph_.wait_for_all();
    if (error_) {
      std::rethrow_exception(error_);
    }
    if (!std::ranges::all_of(vertices_, &Vertex::is_done)) {
      throw std::logic_error("the flow graph dropped work");
    }
  }

 private:
  struct Vertex {
    Vertex(FlowGraph& owner, const Step& its_step)
        : step(its_step),
          start(owner.graph_, [&owner, this](flow::continue_msg) { owner.start(*this); }),
          done(owner.graph_) {}

    const Step& step;
    flow::continue_node<flow::continue_msg> start;
    flow::broadcast_node<flow::continue_msg> done;
    std::once_flag bound;
    std::unique_ptr<PassMapper> mapper;
    std::atomic<std::size_t> rows_left = 0;
    bool is_done = false;
  };

  struct Task {
    Vertex* vertex;
    std::span<const RowPtr> rows;
  };

  static std::size_t batch_size(const Pass& pass) {
    return std::ranges::max(pass.columns | std::views::transform(&Column::batch_size));
  }

  // Keeps the first error and lets the graph drain. Isolation keeps a thread that waits inside a node's own parallel
  // loop from starting another step on top of it.
  template <class Body>
  void guarded(const Body& body) {
    try {
      runner_.state_.check_interrupt();
      tbb::this_task_arena::isolate(body);
    } catch (...) {
      std::call_once(failed_, [&] { error_ = std::current_exception(); });
      runner_.state_.abandon();
    }
  }

  static void finish(Vertex& vertex) {
    vertex.mapper.reset();
    vertex.is_done = true;
    vertex.done.try_put({});
  }

  // A step without rows to map.
  void run_alone(Vertex& vertex) {
    const Step& step = vertex.step;
    if (step.is_wanted && step.fit != nullptr) {
      guarded([&] { runner_.run_fit(step); });
    } else if (step.is_wanted && step.output != nullptr) {
      guarded([&] { runner_.run_output(step); });
    }
    finish(vertex);
  }

  void admit(const std::vector<const Step*>& steps) {
    std::ranges::for_each(steps,
                          [&](const Step* step) { fitter_.try_put(&vertices_[step - runner_.plan_.steps.data()]); });
  }

  void fit(Vertex& vertex) {
    run_alone(vertex);
    admit(gate_.leave(vertex.step));
  }

  void start(Vertex& vertex) {
    const Step& step = vertex.step;
    const std::span rows(*step.pass.rows);
    if (step.runs_fit()) {
      admit(gate_.arrive(step));
      return;
    }
    if (rows.empty()) {
      run_alone(vertex);
      return;
    }
    vertex.rows_left = rows.size();
    const std::size_t batch = batch_size(step.pass);
    const std::size_t length = batch * std::max<std::size_t>(rows_per_task / batch, 1);
    for (std::size_t first = 0; first < rows.size(); first += length) {
      queue_.try_put({.vertex = &vertex, .rows = rows.subspan(first, std::min(length, rows.size() - first))});
    }
  }

  void map(const Task& task) {
    Vertex& vertex = *task.vertex;
    const Pass& pass = vertex.step.pass;
    guarded([&] {
      std::call_once(vertex.bound,
                     [&] { vertex.mapper = std::make_unique<PassMapper>(runner_.state_, runner_.plan_, pass); });
      const std::size_t batch = batch_size(pass);
      for (std::size_t first = 0; first < task.rows.size(); first += batch) {
        runner_.state_.check_interrupt();
        const auto rows = task.rows.subspan(first, std::min(batch, task.rows.size() - first));
        vertex.mapper->map(rows);
        runner_.count_of(pass).done += rows.size();
      }
    });
    if (vertex.rows_left.fetch_sub(task.rows.size()) == task.rows.size()) {
      finish(vertex);
    }
  }

  Runner& runner_;
  flow::graph graph_;
  flow::queue_node<Task> queue_;
  flow::limiter_node<Task> limiter_;
  flow::function_node<Task> mapper_;
  flow::function_node<Vertex*> fitter_;
  FitGate gate_;
  std::deque<Vertex> vertices_;
  std::once_flag failed_;
  std::exception_ptr error_;
};

Runner::Runner(const Plan& plan, Cache& cache, RunOptions options)
    : plan_(plan),
      cache_(cache),
      options_(std::move(options)),
      state_(plan, cache, std::bind_front(&Runner::refit, this), options_.interrupt, options_.is_traced) {
  for (const Step& step : plan.steps) {
    if (!step.pass.rows->empty()) {
      count_of(step.pass).total += step.pass.rows->size();
    } else if (step.runs_fit()) {
      ++progress_.fits.total;
    }
  }
  const auto label = [&](const Work& work) {
    cache.label(work.recipe, fmt::format("{} ({})", work.name(), work.spec().type));
  };
  std::ranges::for_each(plan.columns, label);
  std::ranges::for_each(plan.fits, label);
}

void Runner::run() {
  try {
    FlowGraph(*this).run();
  } catch (...) {
    cache_.flush();
    throw;
  }
  cache_.flush();
}

std::vector<Cell> Runner::read(const Column& column, const Rows& rows) {
  Chain chain(state_);
  return Evaluation(state_, 0).get(chain.link(column), rows);
}

Layout Runner::layout_of(const Column& column) { return Chain(state_).link(column).layout; }

std::vector<Finding> Runner::take_findings() {
  std::vector<Finding> findings;
  std::ranges::move(std::views::values(findings_), std::back_inserter(findings));
  findings_.clear();
  return findings;
}

Progress::Count& Runner::count_of(const Pass& pass) {
  return pass.columns.front()->values.empty() ? progress_.rows : progress_.fitted_rows;
}

FitRecord Runner::compute(const Fit& fit, Journal& journal) {
  Chain chain(state_);
  ChainReader reader(state_, chain, fit, &journal);
  const std::unique_ptr<Node> node = chain.bind(fit);
  const auto start = Ledger::Clock::now();
  Value value = naming(fit, [&] { return dynamic_cast<const FitNode&>(*node).fit(reader); });
  state_.ledger().count_computed(fit, 1, start, reader.time_reading());
  return {.value = std::make_shared<const Value>(std::move(value)), .lost = reader.lost()};
}

FitRecord Runner::refit(const Fit& fit) {
  FitJournal journal(state_, cache_, fit, progress_);
  FitRecord record = compute(fit, journal);
  journal.close();
  return record;
}

void Runner::run_fit(const Step& step) {
  const Fit& fit = *step.fit;
  std::optional<FitRecord> record = state_.load(fit);
  if (record) {
    state_.ledger().count_cached(fit, 1);
  } else {
    FitJournal journal(state_, cache_, fit, progress_);
    record = compute(fit, journal);
    state_.store(fit, *record);
    journal.close();
  }
  report_lost(fit, record->lost, state_.ledger());
  progress_.fits.done += step.is_cached ? 0 : 1;
}

void Runner::run_output(const Step& step) {
  const Output& output = *step.output;
  Chain chain(state_);
  ChainReader reader(state_, chain, output);
  FolderWriter writer(*this, step);
  const std::unique_ptr<Node> node = chain.bind(output);
  const auto start = Ledger::Clock::now();
  naming(output, [&] { dynamic_cast<const OutputNode&>(*node).write(reader, writer); });
  state_.ledger().count_computed(output, 0, start, reader.time_reading());
}

void with_threads(int threads, const std::function<void()>& work) {
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, static_cast<std::size_t>(threads));
  tbb::task_arena(threads).execute(work);
}

}  // namespace morphflow
