#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace morphflow {

// What jobs ask of a cluster. Text that is empty leaves the choice to Slurm.
struct Site {
  struct Key {
    const char* name;
    const char* type;
    const char* doc;
  };

  std::string partition;
  std::string gpu_partition;
  std::string account;
  std::string time;
  // Worked out from the plan if unset.
  std::optional<std::size_t> memory;
  // Empty for a cluster without GPUs.
  std::string gres = "gpu:1";
  std::size_t cpus = 2;
  std::size_t tasks = 100;
  std::size_t photos = 10'000;
  // More options for sbatch, each in one word. Only a file sets them.
  std::vector<std::string> sbatch;

  // Each is a key of a site file, and with dashes an option of `submit`.
  static const std::vector<Key>& keys();

  // The file, or with none the user's own if there is one; and then the settings. Throws InputError.
  static Site read(const std::filesystem::path& file, const std::map<std::string, std::string>& settings);

  // Whether `time` leaves room for a warning before its end.
  [[nodiscard]] bool is_long() const;
};

}  // namespace morphflow
