#include "engine/run/runner.hpp"

#include <algorithm>
#include <ranges>

#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include "engine/data/value.hpp"
#include "engine/run/chain_reader.hpp"
#include "engine/run/fit_journal.hpp"

namespace morphflow {
namespace {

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
    run_steps();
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
