#include "nodes/neural/module/replay.hpp"

#ifdef MORPHFLOW_CUDA

#include <map>
#include <mutex>

#include <ATen/cuda/CUDAGraph.h>
#include <ATen/ops/empty_like.h>
#include <c10/cuda/CUDAGuard.h>

namespace morphflow::neural {
namespace {

class Replayer {
 public:
  Replayer(at::Device device, Routine work)
      : work_(std::move(work)), stream_(c10::cuda::getStreamFromPool(true, device.index())) {}

  at::Tensor run(at::TensorList inputs) {
    const std::scoped_lock lock(mutex_);
    c10::cuda::getCurrentCUDAStream(stream_.device_index()).synchronize();
    const c10::cuda::CUDAStreamGuard on_stream(stream_);
    Shapes shapes;
    std::ranges::transform(inputs, std::back_inserter(shapes),
                           [](const at::Tensor& input) { return input.sizes().vec(); });
    const auto found = recordings_.find(shapes);
    if (found == recordings_.end()) {
      return run_and_record(inputs, shapes);
    }
    Recording& recording = *found->second;
    recording.take(inputs);
    recording.graph.replay();
    return recording.output.cpu();
  }

 private:
  using Shapes = std::vector<std::vector<std::int64_t>>;

  struct Recording {
    void take(at::TensorList values) const {
      for (std::size_t i = 0; i < inputs.size(); ++i) {
        inputs[i].copy_(values[i], true);
      }
    }

    at::cuda::CUDAGraph graph;
    std::vector<at::Tensor> inputs;
    at::Tensor output;
  };

  // cuDNN cannot choose its kernels during a recording, and a recording runs nothing. So the work is done once, in the
  // plain way, first.
  at::Tensor run_and_record(at::TensorList inputs, const Shapes& shapes) {
    static std::mutex one_in_the_process;
    const std::scoped_lock lock(one_in_the_process);
    auto recording = std::make_unique<Recording>();
    for (const at::Tensor& input : inputs) {
      recording->inputs.push_back(at::empty_like(input, stream_.device()));
    }
    recording->take(inputs);
    at::Tensor output = work_(recording->inputs).cpu();
    c10::cuda::CUDACachingAllocator::emptyCache();
    // Other threads go on copying photos and checkpoints.
    recording->graph.capture_begin(pool_, cudaStreamCaptureModeThreadLocal);
    try {
      recording->output = work_(recording->inputs);
    } catch (...) {
      recording->graph.capture_end();
      throw;
    }
    recording->graph.capture_end();
    recordings_[shapes] = std::move(recording);
    return output;
  }

  Routine work_;
  c10::cuda::CUDAStream stream_;
  // The graphs share their working memory, since each one's output is read before the next runs.
  c10::MempoolId_t pool_ = at::cuda::graph_pool_handle();
  std::mutex mutex_;
  std::map<Shapes, std::unique_ptr<Recording>> recordings_;
};

}  // namespace

Routine replayed_on_gpu(at::Device device, Routine work) {
  return std::bind_front(&Replayer::run, std::make_shared<Replayer>(device, std::move(work)));
}

}  // namespace morphflow::neural

#else

namespace morphflow::neural {

Routine replayed_on_gpu(at::Device /*device*/, Routine /*work*/) {  // NOLINT(performance-unnecessary-value-param)
  throw std::runtime_error("this build has no CUDA; make one with `MORPHFLOW_CUDA=1 tools/setup`");
}

}  // namespace morphflow::neural

#endif
