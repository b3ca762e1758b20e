#include "engine/cache/upkeep.hpp"

#include <gmock/gmock.h>
#include <grp.h>
#include <unistd.h>

#include "engine/cache/checkpoint.hpp"
#include "engine/cache/folder.hpp"
#include "tests/support/scratch.hpp"

namespace morphflow::test {
namespace {

namespace fs = std::filesystem;
using std::chrono::days;
using testing::ElementsAre;
using testing::IsEmpty;

Key key(std::uint64_t row) { return {.recipe = digest_of(row % 2), .rows = digest_of(row)}; }
std::string content(std::uint64_t row) { return std::string(1000, static_cast<char>('a' + row)); }

class Upkeep : public testing::Test {
 protected:
  Cache open() {
    return {folder, [this](const std::string& warning) { warnings.push_back(warning); }};
  }

  // A pack of one entry.
  fs::path write(std::uint64_t row, days age = {}) {
    Cache cache = open();
    cache.label(key(row).recipe, row % 2 == 0 ? "even" : "odd");
    cache.put(key(row), content(row));
    cache.flush();
    fs::last_write_time(packs().back(), fs::file_time_type::clock::now() - age);
    return packs().back();
  }

  void damage(const fs::path& pack) const {
    std::string bytes = scratch.read(pack);
    bytes[bytes.size() - 10] = '!';
    scratch.write(pack, bytes);
  }

  [[nodiscard]] std::vector<fs::path> packs() const { return files_in(folder, CacheFile::pack); }

  std::vector<int> held() {
    Cache cache = open();
    std::vector<int> rows;
    for (int row = 0; row < 10; ++row) {
      if (cache.get(key(row)) == content(row)) {
        rows.push_back(row);
      }
    }
    return rows;
  }

  Scratch scratch;
  fs::path folder = scratch / "cache";
  std::vector<std::string> warnings;
};

TEST_F(Upkeep, MergingKeepsEntriesLabelsAndAges) {
  for (const auto& [row, age] : {std::pair(0, 9), {1, 9}, {2, 0}, {3, 0}, {4, 0}, {4, 0}}) {
    write(row, days(age));
  }
  clean_cache(folder, {});
  const std::vector<fs::path> merged = packs();
  EXPECT_EQ(merged.size(), 2);
  EXPECT_THAT(held(), ElementsAre(0, 1, 2, 3, 4));
  const Usage even = survey_cache(folder).at("even");
  EXPECT_EQ(even.entries, 3);
  EXPECT_EQ(std::chrono::round<days>(even.newest - even.oldest), days(9));
  clean_cache(folder, {});
  EXPECT_EQ(packs(), merged);
}

TEST_F(Upkeep, RemovesByAgeBySizeAndByNeed) {
  for (int row = 0; row < 6; ++row) {
    write(row, days(12 - 2 * row));
  }
  clean_cache(folder, {.older_than = days(11)});
  EXPECT_THAT(held(), ElementsAre(1, 2, 3, 4, 5));
  clean_cache(folder, {.max_bytes = 4 * fs::file_size(packs().back()) + 100});
  EXPECT_THAT(held(), ElementsAre(2, 3, 4, 5));
  clean_cache(folder, {.is_needed = [](const Key& it) { return it != key(3); }});
  EXPECT_THAT(held(), ElementsAre(2, 4, 5));
}

TEST_F(Upkeep, DeletesOnlyWhatTheCacheWrote) {
  const fs::path pack = write(0);
  const std::set<std::string> foreign{"notes.txt", "mine.pack.h5", "model.checkpoint", ".download.part",
                                      "inner/" + pack.filename().string()};
  for (const std::string& name : foreign) {
    scratch.write(folder / name, scratch.read(pack));
    fs::last_write_time(folder / name, fs::file_time_type::clock::now() - days(9));
  }
  const Unfinished abandoned(folder);
  const Unfinished in_hand(folder);
  scratch.write(abandoned.path(), "");
  scratch.write(in_hand.path(), "");
  fs::last_write_time(abandoned.path(), fs::file_time_type::clock::now() - days(1));
  clean_cache(folder, {.max_bytes = 0, .drops_damaged = true});
  EXPECT_THAT(packs(), IsEmpty());
  EXPECT_THAT(files_in(folder, CacheFile::unfinished), ElementsAre(in_hand.path()));
  EXPECT_TRUE(std::ranges::all_of(foreign, [&](const std::string& name) { return fs::exists(folder / name); }));
}

TEST_F(Upkeep, VerifyFindsDamageAndCleanRemovesIt) {
  write(0);
  const fs::path flipped = write(1);
  const fs::path cut = write(2);
  Cache cache = open();
  Checkpoint(cache, key(0)).save(std::vector<std::string_view>{"state"});
  EXPECT_THAT(verify_cache(folder).faults, IsEmpty());
  damage(flipped);
  fs::resize_file(cut, 500);
  damage(files_in(folder, CacheFile::checkpoint).at(0));
  EXPECT_EQ(verify_cache(folder).faults.size(), 3);
  clean_cache(folder, {.drops_damaged = true});
  EXPECT_THAT(verify_cache(folder).faults, IsEmpty());
  EXPECT_THAT(held(), ElementsAre(0));
}

TEST_F(Upkeep, AnOpenCacheFollowsEntriesThatAreMerged) {
  write(0);
  write(1);
  Cache cache = open();
  cache.put(key(2), content(2));
  cache.flush();
  for (const int row : {2, 0, 1}) {
    write(row + 3);
    clean_cache(folder, {});
    EXPECT_EQ(cache.get(key(row)), content(row));
  }
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(Upkeep, SharingOpensOldAndNewFilesToTheGroupAlone) {
  using enum fs::perms;
  const auto access = [](const fs::path& path) { return fs::status(path).permissions() & (group_all | others_all); };
  const fs::path old = write(0);
  share_cache(folder, getgrgid(getegid())->gr_name);
  EXPECT_EQ(access(folder), group_all);
  EXPECT_EQ(access(old), group_read);
  EXPECT_EQ(access(write(1)), group_read);
  share_cache(folder, std::nullopt);
  EXPECT_EQ(access(folder) | access(old) | access(write(2)), none);
}

}  // namespace
}  // namespace morphflow::test
