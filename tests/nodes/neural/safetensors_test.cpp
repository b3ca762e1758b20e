#include "nodes/neural/safetensors.hpp"

#include <gmock/gmock.h>

#include "engine/data/errors.hpp"
#include "engine/data/random.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/scratch.hpp"

namespace morphflow::test {
namespace {

using testing::ElementsAre;

std::string sample() { return read_file(source_folder() / "tests/reference/arrays.safetensors", 1000); }

TEST(Safetensors, EveryFloatingTypeIsReadAndCountersAreLeftOut) {
  const auto arrays = read_safetensors(sample());
  EXPECT_EQ(arrays.size(), 4);
  for (const char* name : {"float16", "bfloat16", "float32", "float64"}) {
    EXPECT_THAT(arrays.at(name).shape(), ElementsAre(2, 3));
    EXPECT_THAT(arrays.at(name).to_vector<float>(), ElementsAre(-1, -0.5, 0, 0.5, 1, 1.5));
  }
}

TEST(Safetensors, AFileThatIsCutShortOrOfAnotherKindIsRefused) {
  const std::string whole = sample();
  for (std::size_t size = 0; size < whole.size(); ++size) {
    EXPECT_THROW(read_safetensors(whole.substr(0, size)), RunError) << size;
  }
  EXPECT_THAT(error_of<RunError>([] { read_safetensors("PK\3\4 and the rest of a PyTorch archive"); }),
              testing::HasSubstr("save_file"));
}

TEST(Safetensors, ADamagedFileIsReadOrRefusedWithinItsSize) {
  Random random(Digest::of("damage"));
  int refused = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    std::string bytes = sample();
    bytes[random.below(bytes.size())] = "0123456789-,[]\"F"[random.below(16)];
    try {
      for (const auto& [name, array] : read_safetensors(bytes)) {
        ASSERT_LT(array.size(), bytes.size());
      }
    } catch (const RunError&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 1000);
}

}  // namespace
}  // namespace morphflow::test
