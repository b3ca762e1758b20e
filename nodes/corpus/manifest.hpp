#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "engine/data/row.hpp"

// Lists of photos. The rows that these give have their files, but no ids or digests yet. All throw InputError.
namespace morphflow {

// `dataset` is for the rows that do not name their own. `morph_label` is as LabelReader takes it.
std::vector<Row> read_manifest(const std::filesystem::path& path, const std::string& dataset,
                               const std::string& morph_label = {});

// Each file's name, with as many of its folders in front as it takes to tell them apart.
std::vector<std::string> dataset_names(const std::vector<std::filesystem::path>& manifests);

// "london" or "canada", from the asset folder.
std::vector<Row> read_fetched_set(const std::string& name);

}  // namespace morphflow
