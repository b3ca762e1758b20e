#pragma once

#include "nodes/neural/module/tensors.hpp"

namespace morphflow::neural {

// Trains one network for both photos of a pair, by Adam on the contrastive loss.
Trained train(Course course, const Placement& placement, Host& host);

}  // namespace morphflow::neural
