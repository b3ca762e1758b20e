#pragma once

#include <morphflow/detector.hpp>

#include "detector/file.hpp"
#include "engine/run/chain.hpp"

namespace morphflow {

// A detector's slice, planned once and bound to its values. It reads and writes no cache, and is thread-safe.
//
// A trial is a photo, or a pair for a differential detector. A photo has a `path` file with its digest, or is a
// GivenPhoto.
class SavedDetector {
 public:
  // Throws InputError.
  explicit SavedDetector(const std::filesystem::path& path);

  [[nodiscard]] bool is_differential() const { return is_differential_; }
  [[nodiscard]] RowPtr document_of(const RowPtr& trial) const {
    return is_differential_ ? trial->parents.front() : trial;
  }
  [[nodiscard]] const nlohmann::json& provenance() const { return file_.provenance; }
  // What the trial has in common with the training, if anything: "person 007".
  [[nodiscard]] std::optional<std::string> shared_with(const Row& trial) const { return footprint_.shared_with(trial); }

  // So many trials are best judged together.
  [[nodiscard]] std::size_t batch_size() const { return output().column->batch_size; }
  [[nodiscard]] std::vector<Verdict> judge(std::span<const RowPtr> trials) const;

  // For looking inside. The links come each after its inputs.
  [[nodiscard]] Evaluation evaluation() const { return {*state_, 0}; }
  [[nodiscard]] const std::vector<const Link*>& links() const { return links_; }
  [[nodiscard]] const Link& output() const { return *links_.back(); }

 private:
  void bind();
  // Why the photo is too small to judge, or nothing.
  [[nodiscard]] std::string smallness_of(const RowPtr& photo, Evaluation& evaluation) const;

  DetectorFile file_;
  Cache no_cache_;
  Plan plan_;
  std::unique_ptr<RunState> state_;
  std::unique_ptr<Chain> chain_;
  std::vector<const Link*> links_;
  Footprint footprint_;
  bool is_differential_ = false;
};

}  // namespace morphflow
