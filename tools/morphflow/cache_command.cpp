#include <ranges>
#include <unordered_set>

#include "engine/cache/folder.hpp"
#include "engine/cache/upkeep.hpp"
#include "engine/data/counted.hpp"
#include "tools/morphflow/commands.hpp"
#include "tools/morphflow/failures.hpp"
#include "tools/morphflow/quantities.hpp"
#include "tools/morphflow/terminal.hpp"

namespace morphflow {
namespace {

namespace fs = std::filesystem;

std::string describe(const fs::path& folder) {
  std::size_t files = 0;
  std::size_t bytes = 0;
  for (const CacheFile kind : {CacheFile::pack, CacheFile::checkpoint, CacheFile::unfinished}) {
    for (const fs::path& file : files_in(folder, kind)) {
      std::error_code gone;
      const std::size_t size = fs::file_size(file, gone);
      bytes += gone ? 0 : size;
      ++files;
    }
  }
  return fmt::format("{} in {}", size_text(bytes), counted(files, "file"));
}

// The entries that some graphs could use: all that their maps give for their rows, and their fits.
class Needed {
 public:
  void add(const Plan& plan) {
    std::set<const Row*> rows;
    std::ranges::for_each(plan.rows, [&](const RowPtr& row) { add_with_ancestors(*row, rows); });
    std::map<std::pair<std::set<std::string>, std::set<std::string>>, std::shared_ptr<Addresses>> by_reads;
    for (const Column& column : plan.columns) {
      auto& addresses = by_reads[{column.reads.attributes, column.reads.files}];
      if (!addresses) {
        addresses = std::make_shared<Addresses>();
        std::ranges::for_each(rows, [&](const Row* row) { addresses->insert(column.reads.address_of(*row)); });
      }
      rows_.emplace(column.recipe, addresses);
    }
    std::ranges::for_each(plan.fits, [&](const Fit& fit) { fits_.insert(fit.key()); });
  }

  bool operator()(const Key& key) const {
    const auto [first, last] = rows_.equal_range(key.recipe);
    return std::any_of(first, last, [&](const auto& kept) { return kept.second->contains(key.rows); }) ||
           fits_.contains(Fit::key(key.recipe, key.rows));
  }

 private:
  using Addresses = std::unordered_set<Digest>;

  static void add_with_ancestors(const Row& row, std::set<const Row*>& rows) {
    if (rows.insert(&row).second) {
      std::ranges::for_each(row.parents, [&](const RowPtr& parent) { add_with_ancestors(*parent, rows); });
    }
  }

  std::unordered_multimap<Digest, std::shared_ptr<const Addresses>> rows_;
  std::unordered_set<Digest> fits_;
};

Needed needed_by(const CleanArguments& arguments) {
  Needed needed;
  Cache cache = open_cache(arguments.cache);
  for (const Texts& words : arguments.keep) {
    GraphArguments graph;
    graph.graph = words.front();
    graph.overrides.assign_range(words | std::views::drop(1));
    const Plan& plan = plan_for(graph, cache, {.will_run = false});
    // What was made from a photo that cannot be read is not kept, so an unmounted dataset would lose all.
    const Ledger ledger(plan);
    say_failures(failure_table(ledger));
    if (const std::string loss = judge_failures(plan, ledger); !loss.empty()) {
      throw InputError("nothing is removed, since {}", loss);
    }
    needed.add(plan);
  }
  return needed;
}

}  // namespace

void list_cache_command(const fs::path& cache) {
  std::vector<std::pair<std::string, Usage>> usages(std::from_range, survey_cache(cache));
  std::ranges::stable_sort(usages, std::greater(), [](const auto& labelled) { return labelled.second.bytes; });
  const auto age = [](fs::file_time_type written) {
    return duration_text(
        std::max(std::chrono::duration<double>(fs::file_time_type::clock::now() - written).count(), 0.0));
  };
  TextTable table{.header = {"node", "entries", "bytes", "size", "oldest", "newest"}, .figure_columns = 5};
  for (const auto& [label, usage] : usages) {
    table.rows.push_back({label, fmt::to_string(usage.entries), fmt::to_string(usage.bytes), size_text(usage.bytes),
                          age(usage.oldest), age(usage.newest)});
  }
  print(table);
  say(fmt::format("{} holds {}.", cache.string(), describe(cache)));
}

void verify_cache_command(const fs::path& cache) {
  const auto [files, entries, faults] = verify_cache(cache);
  for (const auto& [file, fault] : faults) {
    say(fmt::format("{}: {}", file.string(), fault));
  }
  if (!faults.empty()) {
    throw RunError(
        "{} of {} files have a fault. A run recomputes what it needs of them, and `morphflow cache clean --damaged` "
        "removes the damage",
        faults.size(), files);
  }
  say(fmt::format("{} is sound: {} entries in {} files.", cache.string(), entries, files));
}

void clean_cache_command(const CleanArguments& arguments) {
  Cleaning cleaning{.drops_damaged = arguments.drops_damaged};
  if (!arguments.older_than.empty()) {
    cleaning.older_than = read_age(arguments.older_than, "--older-than");
  }
  if (!arguments.max_size.empty()) {
    cleaning.max_bytes = read_size(arguments.max_size, "--max-size");
  }
  if (!arguments.keep.empty()) {
    cleaning.is_needed = needed_by(arguments);
  }
  const std::string before = describe(arguments.cache);
  clean_cache(arguments.cache, cleaning);
  say(fmt::format("{} held {}, and now holds {}.", arguments.cache.string(), before, describe(arguments.cache)));
}

void share_cache_command(const fs::path& cache, const std::optional<std::string>& group) {
  share_cache(cache, group);
  say(group ? fmt::format("The group {} can now read and add to {}, with the faces in it.", *group, cache.string())
            : fmt::format("Only its owner can use {}.", cache.string()));
}

}  // namespace morphflow
