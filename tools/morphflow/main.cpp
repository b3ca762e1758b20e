#include <csignal>

#include <cblas.h>
#include <malloc.h>
#include <opencv2/core/utility.hpp>
#include <opencv2/core/utils/logger.hpp>
#include <sys/resource.h>

#include "engine/graph/diagnostic.hpp"
#include "tools/morphflow/command_line.hpp"
#include "tools/morphflow/terminal.hpp"

// Ends the threads that OpenBLAS starts when it is loaded, each of which would spin for a tenth of a second.
extern "C" int blas_thread_shutdown_();  // NOLINT(readability-identifier-naming)

namespace morphflow {
namespace {

void prepare_process() {
  // The engine owns the threads, and failures are reported by row.
  openblas_set_num_threads(1);
  blas_thread_shutdown_();
  // OpenCV would look at every file beside its library, three times over, for a plugin to run threads with.
  setenv("OPENCV_CORE_PLUGIN_PATH", "/dev/null", 0);
  cv::setNumThreads(0);
  cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
  // Each photo's buffers are then reused for the next, and not handed back to the system and faulted in again.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 128 << 20);
  // A training's batches come in a dozen sizes, whose kernels are more than oneDNN and LibTorch keep by default.
  setenv("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "16384", 0);
  // A file that may not grow is then an error like a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
  // A large cache has more packs than the usual limit of 1,024 open files.
  rlimit files{};
  if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
  }
}

}  // namespace
}  // namespace morphflow

int main(int count, char** words) {
  using namespace morphflow;
  const auto fail = [](const char* prefix, const std::exception& error, int status) {
    say(prefix + std::string(error.what()));
    return status;
  };
  try {
    prepare_process();
    const int status = dispatch(std::span(words, count));
    flush_output();
    return status;
  } catch (const GraphError& error) {
    return fail("", error, input_is_wrong);
  } catch (const InputError& error) {
    return fail("error: ", error, input_is_wrong);
  } catch (const std::bad_alloc&) {
    say("error: there is not enough memory");
    return run_failed;
  } catch (const std::exception& error) {
    return fail("error: ", error, run_failed);
  }
}
