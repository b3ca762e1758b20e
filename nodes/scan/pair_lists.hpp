#pragma once

#include <optional>

#include "nodes/scan/scan.hpp"

// The pair lists of the Revelio framework: `document live` on each line, as file names without folders.
namespace morphflow {

// "criminal", "accomplice", or empty for bona fide attempts, if the list's name says so.
std::optional<std::string> attempt_of(const std::filesystem::path& list);

// Replaces the lines, which are photos, by the trials that the lists make of them. Throws InputError.
void keep_listed_pairs(const std::vector<std::filesystem::path>& lists, Scan& scan);

}  // namespace morphflow
