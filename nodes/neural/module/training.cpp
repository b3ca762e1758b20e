#include "nodes/neural/module/training.hpp"

#include <chrono>
#include <future>
#include <ranges>

#include <ATen/TensorOperators.h>
#include <ATen/core/grad_mode.h>
#include <ATen/ops/_fused_adam.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/full.h>
#include <ATen/ops/tensor.h>
#include <ATen/ops/zeros_like.h>

#include "nodes/neural/module/network.hpp"
#include "nodes/neural/module/pairs.hpp"
#include "nodes/neural/module/schedule.hpp"

namespace morphflow::neural {
namespace {

// PyTorch's defaults.
constexpr double first_decay = 0.9;
constexpr double second_decay = 0.999;
constexpr double adam_epsilon = 1e-8;

// Each size of batch costs a GPU a choice of kernels and a recording, so it is given only multiples of this.
constexpr std::size_t gpu_batch_unit = 16;
constexpr std::size_t cpu_validation_batch = 16;
constexpr std::size_t gpu_validation_batch = 64;

// Within a long epoch. A checkpoint is four times the network.
constexpr std::chrono::minutes save_interval{2};

std::size_t padded(std::size_t count, std::size_t unit) { return (count + unit - 1) / unit * unit; }

void copy_all(const Tensors& from, const Tensors& to) {
  const at::NoGradGuard no_gradients;
  for (const auto& [name, tensor] : to) {
    tensor.copy_(from.at(name));
  }
}

class Training {
 public:
  Training(Course course, const Placement& placement, Host& host)
      : course_(std::move(course)),
        placement_(placement),
        host_(host),
        network_(course_.start, placement.device),
        schedule_(course_.regimen),
        take_step_(placement.hosted([this](at::TensorList inputs) { return take_step(inputs); })) {
    course_.start.weights.clear();
    for (const auto& [name, tensor] : network_.state()) {
      saved_["current/" + name] = tensor;
      saved_["best/" + name] = best_[name] = tensor.detach().clone();
      if (tensor.requires_grad()) {
        parameters_.push_back(tensor);
        saved_["first_moment/" + name] = first_moments_.emplace_back(at::zeros_like(tensor));
        saved_["second_moment/" + name] = second_moments_.emplace_back(at::zeros_like(tensor));
      }
    }
    if (!course_.checkpoint.empty()) {
      resume(std::exchange(course_.checkpoint, {}));
    }
  }

  Trained run() {
    try {
      while (!schedule_.is_over()) {
        run_epoch();
      }
    } catch (const std::exception&) {
      // The host stops a training by throwing. The steps that were finished are kept.
      if (is_between_steps_ && !losses_.empty()) {
        save();
        finish_saving();
      }
      throw;
    }
    finish_saving();
    return {.weights = to_arrays(best_), .history = history_, .hardware = placement_.text()};
  }

 private:
  void run_epoch() {
    const auto rate = static_cast<float>(schedule_.rate());
    const float loss = train_epoch();
    history_.push_back({.loss = loss, .validation_loss = checked(validation_loss()), .rate = rate});
    losses_.clear();
    const Schedule::Verdict verdict = schedule_.end_epoch(history_.back().validation_loss);
    if (verdict == Schedule::Verdict::keep_as_best) {
      copy_all(network_.state(), best_);
    } else if (verdict == Schedule::Verdict::go_back_to_best) {
      copy_all(best_, network_.state());
    }
    save();
  }

  static Arrays to_arrays(const Tensors& tensors) {
    Arrays arrays;
    for (const auto& [name, tensor] : tensors) {
      arrays[name] = to_array(tensor);
    }
    return arrays;
  }

  // A copy is written while the next epoch runs. On a GPU, that takes as long as an epoch of a small corpus.
  void save() {
    finish_saving();
    Tensors copies;
    for (const auto& [name, tensor] : saved_) {
      copies[name] = tensor.detach().clone(at::MemoryFormat::Contiguous);
    }
    std::vector<float> epochs;
    for (const auto& [loss, validation_loss, rate] : history_) {
      epochs.insert(epochs.end(), {loss, validation_loss, rate});
    }
    copies["history"] = at::tensor(epochs).view({std::ssize(history_), 3});
    copies["losses"] = at::tensor(losses_);
    last_saved_ = std::chrono::steady_clock::now();
    saving_ = std::async(std::launch::async, [this, copies = std::move(copies)]() mutable {
      host_.save(to_arrays(std::exchange(copies, {})));
    });
  }

  void finish_saving() {
    if (saving_.valid()) {
      saving_.get();
    }
  }

  void resume(const Arrays& checkpoint) {
    Tensors tensors;
    for (const auto& [name, array] : checkpoint) {
      tensors[name] = view_of(array);
    }
    copy_all(tensors, saved_);
    if (const auto losses = checkpoint.find("losses"); losses != checkpoint.end()) {
      losses_.assign_range(std::span(losses->second.values.get(), losses->second.shape.front()));
    }
    const auto epochs = tensors.at("history").accessor<float, 2>();
    for (std::int64_t i = 0; i < epochs.size(0); ++i) {
      history_.push_back({.loss = epochs[i][0], .validation_loss = epochs[i][1], .rate = epochs[i][2]});
      schedule_.end_epoch(history_.back().validation_loss);
    }
  }

  // Loads each list of photos and fills it up to a multiple of `unit`, while `use` works on the one before.
  template <class Use>
  void stream(const std::vector<std::span<const std::size_t>>& lists, std::size_t unit, std::uint64_t draw,
              const Use& use) {
    const auto load = [&](std::span<const std::size_t> photos) {
      const Staging staging(course_.start, placement_, photos.size());
      host_.load(photos, draw, [&](std::size_t index, Planes planes) { staging.put(index, planes); });
      return staging.send(padded(photos.size(), unit));
    };
    if (lists.empty()) {
      return;
    }
    std::future<at::Tensor> next = std::async(std::launch::async, load, lists.front());
    for (std::size_t i = 0; i < lists.size(); ++i) {
      const at::Tensor photos = next.get();
      if (i + 1 < lists.size()) {
        next = std::async(std::launch::async, load, lists[i + 1]);
      }
      use(i, photos);
    }
  }

  // All that is random in an epoch follows from the seed and its number, so a resumed training goes on as it would
  // have.
  float train_epoch() {
    const Regimen& regimen = course_.regimen;
    const std::size_t epoch = history_.size();
    const at::Generator generator = generator_for(regimen.seed, epoch + 1);
    const std::vector<Batch> batches = deal_batches(course_.training, regimen.batch, generator);
    const std::size_t unit = placement_.device.is_cuda() ? gpu_batch_unit : 1;
    const auto draw_kept = [&](const Batch& batch) {
      const auto photos = static_cast<std::int64_t>(padded(batch.photos.size(), unit));
      return at::empty({photos, network_.pooled_length()}, at::kByte).bernoulli_(1 - regimen.dropout, generator);
    };
    Step step{.done = epoch * batches.size(), .total = regimen.epochs * batches.size(), .history = history_};
    const auto count = [&](float loss) {
      step.loss += (loss - step.loss) / static_cast<double>(step.done++ % batches.size() + 1);
    };
    for (const auto [batch, loss] : std::views::zip(batches, losses_)) {
      draw_kept(batch);
      count(loss);
    }
    const std::span rest = std::span(batches).subspan(losses_.size());
    stream({std::from_range, rest | std::views::transform(&Batch::photos)}, unit, epoch + 1,
           [&](std::size_t index, const at::Tensor& photos) {
             is_between_steps_ = false;
             const at::Tensor loss =
                 take_step_({photos, draw_kept(rest[index]), table_of(rest[index].pairs),
                             at::full({}, schedule_.rate()), at::full({}, static_cast<double>(step.done + 1))});
             count(losses_.emplace_back(checked(loss.item<float>())));
             is_between_steps_ = true;
             if (std::chrono::steady_clock::now() - last_saved_ > save_interval) {
               save();
             }
             host_.report(step);
           });
    return static_cast<float>(step.loss);
  }

  // Gives the loss. All that changes from step to step comes as a tensor, so that a GPU can replay it.
  at::Tensor take_step(at::TensorList inputs) {
    const auto [photos, kept, pairs, rate, step] = std::tie(inputs[0], inputs[1], inputs[2], inputs[3], inputs[4]);
    const Regimen& regimen = course_.regimen;
    const at::Tensor loss =
        contrastive_loss(network_.embed(photos, kept / (1 - regimen.dropout)), pairs, regimen.margin);
    loss.backward();

    const at::NoGradGuard no_gradients;
    std::vector<at::Tensor> gradients;
    gradients.reserve(parameters_.size());
    for (const at::Tensor& parameter : parameters_) {
      gradients.push_back(std::exchange(parameter.mutable_grad(), {}));
    }
    at::_fused_adam_(parameters_, gradients, first_moments_, second_moments_, {}, std::vector(parameters_.size(), step),
                     rate, first_decay, second_decay, 0, adam_epsilon, false, false);
    return loss.detach();
  }

  float validation_loss() {
    const at::NoGradGuard no_gradients;
    const std::size_t batch = placement_.device.is_cuda() ? gpu_validation_batch : cpu_validation_batch;
    const Network frozen = network_.frozen(placement_.type, batch);
    const Batch all(course_.validation);
    std::vector<std::span<const std::size_t>> lists;
    for (std::span rest(all.photos); !rest.empty(); rest = rest.subspan(lists.back().size())) {
      lists.push_back(rest.first(std::min(rest.size(), batch)));
    }
    std::vector<at::Tensor> embeddings;
    stream(lists, batch, 0, [&](std::size_t, const at::Tensor& photos) { embeddings.push_back(frozen.embed(photos)); });
    return contrastive_loss(at::cat(embeddings).cpu(), table_of(all.pairs), course_.regimen.margin).item<float>();
  }

  [[nodiscard]] float checked(float loss) const {
    if (!std::isfinite(loss)) {
      throw std::runtime_error("the loss became NaN in epoch " + std::to_string(history_.size() + 1) +
                               "; lower `rate`, or try `precision: float32`");
    }
    return loss;
  }

  Course course_;
  Placement placement_;
  Host& host_;
  Network network_;
  Schedule schedule_;
  std::vector<at::Tensor> parameters_;
  std::vector<at::Tensor> first_moments_;
  std::vector<at::Tensor> second_moments_;
  Tensors best_;
  // All of the above that a checkpoint holds, by the names that they have there.
  Tensors saved_;
  std::vector<Epoch> history_;
  // Of the steps of the current epoch that have been taken.
  std::vector<float> losses_;
  bool is_between_steps_ = true;
  std::chrono::steady_clock::time_point last_saved_ = std::chrono::steady_clock::now();
  Routine take_step_;
  // Last, so that a training that fails waits for its checkpoint before anything else goes.
  std::future<void> saving_;
};

}  // namespace

Trained train(Course course, const Placement& placement, Host& host) {
  placement.occupy();
  return Training(std::move(course), placement, host).run();
}

}  // namespace morphflow::neural
