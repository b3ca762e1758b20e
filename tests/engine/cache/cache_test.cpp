#include "engine/cache/cache.hpp"

#include <thread>

#include <gmock/gmock.h>

#include "engine/cache/checkpoint.hpp"
#include "engine/cache/file_digests.hpp"
#include "engine/cache/records.hpp"
#include "engine/data/errors.hpp"
#include "engine/data/random.hpp"
#include "engine/data/value.hpp"
#include "tests/support/scratch.hpp"

namespace morphflow::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

Key key(std::uint64_t row) { return {.recipe = digest_of(row % 3), .rows = digest_of(row)}; }

class CacheTest : public testing::Test {
 protected:
  Cache open() {
    return {scratch / "cache", [this](const std::string& warning) { warnings.push_back(warning); }};
  }

  [[nodiscard]] std::vector<fs::path> packs() const { return {fs::directory_iterator(scratch / "cache"), {}}; }

  Scratch scratch;
  std::vector<std::string> warnings;
};

TEST_F(CacheTest, ServesAnEntryBeforeAndAfterItIsWritten) {
  Cache cache = open();
  cache.put(key(1), "one");
  EXPECT_EQ(cache.get(key(1)), "one");
  cache.flush();
  EXPECT_EQ(cache.get(key(1)), "one");
  EXPECT_EQ(open().get(key(1)), "one");
  EXPECT_EQ(open().find(key(1)), Digest::of("one"));
  EXPECT_EQ(open().get(key(2)), std::nullopt);
}

TEST_F(CacheTest, AnEntryMadeWithOtherValuesIsAMiss) {
  Key other = key(1);
  other.values = Digest::of("other weights");
  open().put(key(1), "one");
  EXPECT_EQ(open().get(other), std::nullopt);
}

TEST_F(CacheTest, IsPrivateToTheUser) {
  open().put(key(1), "one");
  const fs::perms others = fs::perms::group_all | fs::perms::others_all;
  EXPECT_EQ(fs::status(scratch / "cache").permissions() & others, fs::perms::none);
  EXPECT_EQ(fs::status(packs().at(0)).permissions() & others, fs::perms::none);
}

TEST_F(CacheTest, WritersShareAFolderWithoutLocks) {
  {
    Cache first = open();
    Cache second = open();
    const std::string large(std::size_t{1} << 20U, 'x');
    std::vector<std::jthread> threads;
    threads.reserve(4);
    for (std::uint64_t thread = 0; thread < 4; ++thread) {
      threads.emplace_back([&, thread] {
        for (std::uint64_t row = thread; row < 160; row += 4) {
          (thread % 2 == 0 ? first : second).put(key(row), std::to_string(row) + large);
        }
      });
    }
  }
  Cache cache = open();
  for (std::uint64_t row = 0; row < 160; ++row) {
    EXPECT_TRUE(cache.get(key(row)).value_or("").starts_with(std::to_string(row) + "x"));
  }
  EXPECT_GT(packs().size(), 2);
}

TEST_F(CacheTest, NoFlippedByteOrCutIsEverMisread) {
  {
    Cache cache = open();
    for (std::uint64_t row = 0; row < 20; ++row) {
      cache.put(key(row), std::string(100, static_cast<char>('a' + row)));
    }
  }
  const fs::path pack = packs().at(0);
  const std::string whole = scratch.read(pack);
  Random random(Digest::of("damage"));
  int misses = 0;
  for (int trial = 0; trial < 400; ++trial) {
    std::string damaged = trial % 10 == 0 ? whole.substr(0, random.below(whole.size()) + 1) : whole;
    char& victim = damaged[random.below(damaged.size())];
    victim = static_cast<char>(victim ^ (1 << random.below(8)));
    scratch.write(pack, damaged);
    Cache cache = open();
    for (std::uint64_t row = 0; row < 20; ++row) {
      const std::string right(100, static_cast<char>('a' + row));
      const auto found = cache.get(key(row));
      ASSERT_EQ(found.value_or(right), right);
      misses += found ? 0 : 1;
    }
  }
  EXPECT_GT(misses, 400);
}

TEST_F(CacheTest, ADamagedEntryIsReportedOnceAndReplaced) {
  open().put(key(1), "precious");
  std::string bytes = scratch.read(packs().at(0));
  bytes[bytes.find("precious")] = 'P';
  scratch.write(packs().at(0), bytes);
  {
    Cache cache = open();
    EXPECT_EQ(cache.get(key(1)), std::nullopt);
    cache.put(key(1), "precious");
  }
  EXPECT_EQ(open().get(key(1)), "precious");
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("damaged")));
}

TEST_F(CacheTest, AFailedWriteIsAnError) {
  scratch.write("cache", "a file in the folder's place");
  Cache cache = open();
  cache.put(key(1), "one");
  EXPECT_THAT(error_of<RunError>([&] { cache.flush(); }), HasSubstr("cannot write to the cache"));
}

TEST_F(CacheTest, AFileRewrittenAtOnceGetsItsNewDigest) {
  Cache cache = open();
  RowFile file{.path = scratch / "photo"};
  for (const char* content : {"aaa", "bbb", "ccc"}) {
    scratch.write("photo", content);
    identify(file, cache, true);
    EXPECT_EQ(file.digest, Digest::of(content));
  }
}

TEST(Records, ComeBackAsTheyWentIn) {
  Tensor table = Tensor::of<float>({2, 3});
  std::ranges::fill(table.values<float>(), 0.5F);
  EXPECT_EQ(decode_cell(encode(Cell{.tensor = table})).tensor, table);

  const Value value{.type = "model", .version = 3, .arrays = {{"weights", table}}, .details = {{"depth", 4}}};
  const FitRecord record =
      decode_fit(encode(FitRecord{.value = std::make_shared<const Value>(value),
                                  .lost = {{.address = Digest::of("a"), .failure = {.reason = "dark"}}}}));
  EXPECT_EQ(*record.value, value);
  EXPECT_EQ(record.lost.at(0).address, Digest::of("a"));
  EXPECT_EQ(record.lost.at(0).failure.reason, "dark");
}

TEST(Checkpoint, IsReplacedWholeAndNeverMisread) {
  const Scratch scratch;
  std::string warnings;
  Cache cache(scratch / "cache", [&](const std::string& warning) { warnings += warning; });
  const Checkpoint checkpoint(cache, {.recipe = Digest::of("a")});
  checkpoint.save(std::vector<std::string_view>{"first"});
  checkpoint.save(std::vector<std::string_view>{"sec", "", "ond"});
  EXPECT_EQ(checkpoint.load(), "second");
  EXPECT_EQ(Checkpoint(cache, {.recipe = Digest::of("a"), .values = Digest::of("b")}).load(), std::nullopt);

  const std::filesystem::path file = std::filesystem::directory_iterator(scratch / "cache")->path();
  const std::string whole = scratch.read(file);
  for (const std::string& damaged : {"X" + whole.substr(1), whole.substr(0, 20), std::string()}) {
    scratch.write(file, damaged);
    EXPECT_EQ(checkpoint.load(), std::nullopt);
  }
  EXPECT_THAT(warnings, testing::HasSubstr("is damaged"));
  checkpoint.remove();
  EXPECT_TRUE(std::filesystem::is_empty(scratch / "cache"));
}

}  // namespace
}  // namespace morphflow::test
