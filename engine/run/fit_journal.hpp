#pragma once

#include "engine/cache/checkpoint.hpp"
#include "engine/run/progress.hpp"
#include "engine/run/run_state.hpp"

namespace morphflow {

class FitJournal final : public Journal {
 public:
  FitJournal(RunState& state, Cache& cache, const Fit& fit, Progress& progress)
      : state_(state), cache_(cache), fit_(fit), progress_(progress) {}

  void report(std::size_t steps_done, std::size_t steps, std::string remark) override;
  void save(Value checkpoint) override;
  std::shared_ptr<const Value> last_saved() override;

  // For when the fit's value has been stored.
  void close();

 private:
  Checkpoint checkpoint();

  RunState& state_;
  Cache& cache_;
  const Fit& fit_;
  Progress& progress_;
  bool has_reported_ = false;
  bool uses_checkpoints_ = false;
};

}  // namespace morphflow
