#include <deque>
#include <ranges>

#include <tbb/flow_graph.h>
#include <tbb/task_arena.h>

#include "engine/run/fit_gate.hpp"
#include "engine/run/pass_mapper.hpp"
#include "engine/run/runner.hpp"

namespace morphflow {
namespace {

namespace flow = tbb::flow;

// Enough rows that handing them to a thread costs little, and few enough that the threads finish together.
constexpr std::size_t rows_per_task = 8;

}  // namespace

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

void Runner::run_steps() { FlowGraph(*this).run(); }

}  // namespace morphflow
