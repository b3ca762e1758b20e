#pragma once

#include "engine/cache/cache.hpp"
#include "engine/data/row.hpp"

namespace morphflow {

// Sets the digest of the file's bytes, or else its problem. The cache remembers digests by path, size, times and inode,
// so a file that has not been touched is not read again. With `remember` false, nothing is added to the cache.
void identify(RowFile& file, Cache& cache, bool remember);

}  // namespace morphflow
