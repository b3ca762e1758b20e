#include "nodes/classifiers/perceptron.hpp"

#include <opencv2/ml.hpp>

#include "engine/data/value.hpp"
#include "nodes/classifiers/algebra.hpp"

namespace morphflow {
namespace {

using cv::ml::ANN_MLP;

// The first step of each weight, which RPROP then adapts. The default of 0.1 saturates units that have many inputs.
constexpr double first_step = 0.001;
// The outputs that the two classes are trained towards, inside the range of tanh.
constexpr float target = 0.9F;

// OpenCV keeps a layer as inputs x outputs, with the biases in a last row.
Tensor layer_of(const ANN_MLP& network, int index) {
  const cv::Mat weights = network.getWeights(index);
  Tensor layer = Tensor::of<float>({static_cast<std::size_t>(weights.rows), static_cast<std::size_t>(weights.cols)});
  weights.convertTo(cv::Mat(weights.size(), CV_32F, layer.bytes().data()), CV_32F);
  return layer;
}

std::vector<float> pass_through(const Tensor& layer, std::vector<float> inputs) {
  inputs.push_back(1);
  return weighted_sum(layer, inputs);
}

}  // namespace

Value fit_perceptron(const Tensor& features, std::span<const std::uint8_t> labels, double morph_weight,
                     const PerceptronOptions& options) {
  const cv::Mat samples = cv::Mat(features.to_vector<float>(), true).reshape(1, static_cast<int>(labels.size()));
  cv::Mat1f targets;
  cv::Mat1f weights;
  for (const std::uint8_t label : labels) {
    targets.push_back(label == 1 ? target : -target);
    weights.push_back(label == 1 ? static_cast<float>(morph_weight) : 1.0F);
  }
  const cv::Ptr<ANN_MLP> network = ANN_MLP::create();
  network->setLayerSizes(std::vector{samples.cols, options.hidden, 1});
  // With these two, its symmetric sigmoid is tanh.
  network->setActivationFunction(ANN_MLP::SIGMOID_SYM, 2, 1);
  network->setTrainMethod(ANN_MLP::RPROP, first_step, FLT_EPSILON);
  network->setTermCriteria({cv::TermCriteria::COUNT, options.epochs, 0});
  network->train(cv::ml::TrainData::create(samples, cv::ml::ROW_SAMPLE, targets, cv::noArray(), cv::noArray(), weights),
                 ANN_MLP::NO_INPUT_SCALE | ANN_MLP::NO_OUTPUT_SCALE);
  return {.type = "perceptron", .arrays = {{"hidden", layer_of(*network, 1)}, {"output", layer_of(*network, 2)}}};
}

Scorer perceptron_scorer(const Value& model) {
  return [hidden = model.arrays.at("hidden"), output = model.arrays.at("output")](std::span<const float> row) {
    std::vector<float> units = pass_through(hidden, {row.begin(), row.end()});
    std::ranges::transform(units, units.begin(), [](float sum) { return std::tanh(sum); });
    return squash(pass_through(output, std::move(units)).front());
  };
}

}  // namespace morphflow
