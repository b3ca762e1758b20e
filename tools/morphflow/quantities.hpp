#pragma once

#include <chrono>
#include <string>
#include <string_view>

namespace morphflow {

inline constexpr std::size_t megabyte = std::size_t{1} << 20U;

// "500M" or "1.5 GB", in powers of 1,024, as Slurm counts. Throws InputError, which names `what`.
std::size_t read_size(std::string_view text, std::string_view what);

// "90s", "30m", "12h", "7d" or "2w". Throws InputError.
std::chrono::duration<double> read_age(std::string_view text, std::string_view what);

// "512 B", "3.4 MB"
std::string size_text(std::size_t bytes);

// "7 s", "2 min 05 s", "1 h 12 min", "3 days"
std::string duration_text(double seconds);

}  // namespace morphflow
