#pragma once

#include <string>
#include <vector>

#include "engine/data/random.hpp"
#include "engine/graph/declaration.hpp"
#include "nodes/image/image.hpp"
#include "nodes/kinds.hpp"

namespace morphflow {

// A map that spoils some photos, by some amount, and passes the others on untouched.
class Degradation : public MapNode {
 public:
  void depend(Dependencies& dependencies) const override;
  void check() const override;
  void prepare() override;
  [[nodiscard]] bool augments() const override { return each_epoch_; }
  [[nodiscard]] Layout layout() const override { return in_.layout; }
  [[nodiscard]] Tensor map(const Sample& sample) const final;

 protected:
  // `amount` names the node's main parameter, which lies in `range` and is `usual` by default.
  template <class N>
  static void declare_degradation(Declaration<N>& node, const std::string& amount, const std::string& doc,
                                  std::pair<double, double> range, double usual) {
    node.input("in", &Degradation::in_, {kinds::image}, "Photos or faces.");
    node.input("only", &Degradation::only_, {Kind{}},
               "The rows to spoil, as from `subject_split` or `filter`. Default: all.")
        .optional()
        .beside_rows();
    node.param(amount, &Degradation::amount_, doc).between(range.first, range.second).or_default(usual);
    node.param("up_to", &Degradation::up_to_, "If not 0, each photo gets a random `" + amount + "` from there to here.")
        .between(0, range.second)
        .or_default(0.0);
    node.param("share", &Degradation::share_, "The chance that a photo is spoilt.").between(0, 1).or_default(1.0);
    node.param("each_epoch", &Degradation::each_epoch_,
               "Whether it draws anew in each epoch of a network's training, and leaves photos alone for all else.")
        .or_default(false);
    node.param("seed", &Degradation::seed_, "Decides all that is random.").or_default(1);
    node.uses_library("OpenCV", CV_VERSION);
    node.not_cached();
  }

  // The result has the photo's channels.
  [[nodiscard]] virtual Tensor degrade(const Tensor& photo, double amount, Random& random) const = 0;

  Input in_;

 private:
  // The ids of the rows of `only`, sorted.
  [[nodiscard]] std::vector<Digest> chosen_ids() const;

  Input only_;
  double amount_ = 0;
  double up_to_ = 0;
  double share_ = 1;
  bool each_epoch_ = false;
  std::uint64_t seed_ = 0;
  std::vector<Digest> chosen_;
};

}  // namespace morphflow
