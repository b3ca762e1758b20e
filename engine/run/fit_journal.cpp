#include "engine/run/fit_journal.hpp"

#include "engine/data/value.hpp"

namespace morphflow {

void FitJournal::report(std::size_t steps_done, std::size_t steps, std::string remark) {
  has_reported_ = true;
  progress_.long_fit = std::make_shared<const Progress::LongFit>(fit_.label(), steps_done, steps, std::move(remark));
  state_.check_interrupt();
}

void FitJournal::save(Value checkpoint) {
  encode({.value = std::make_shared<const Value>(std::move(checkpoint))},
         [&](std::span<const std::string_view> pieces) { this->checkpoint().save(pieces); });
}

std::shared_ptr<const Value> FitJournal::last_saved() {
  const auto bytes = checkpoint().load();
  return bytes ? decode_fit(*bytes).value : nullptr;
}

void FitJournal::close() {
  if (has_reported_) {
    progress_.long_fit = nullptr;
  }
  if (uses_checkpoints_) {
    cache_.flush();
    checkpoint().remove();
  }
}

Checkpoint FitJournal::checkpoint() {
  uses_checkpoints_ = true;
  return {cache_, state_.key_of(fit_)};
}

}  // namespace morphflow
