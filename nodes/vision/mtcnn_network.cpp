#include "nodes/vision/mtcnn_network.hpp"

#include <array>
#include <ranges>

#include <google/protobuf/unknown_field_set.h>

#include "engine/data/errors.hpp"

// OpenCV has the layers, but no longer reads Caffe's files. Only files with the checksums in assets.json come here.
namespace morphflow {
namespace {

using google::protobuf::UnknownField;

// The numbers of the fields in caffe.proto.
constexpr int net_layer = 100;
constexpr int layer_name = 1;
constexpr int layer_type = 2;
constexpr int layer_blob = 7;
constexpr int layer_pooling = 121;
constexpr int pooling_size = 2;
constexpr int pooling_stride = 3;
constexpr int blob_values = 5;

class Message {
 public:
  explicit Message(std::string_view bytes) {
    if (!fields_.ParseFromString(bytes)) {
      throw RunError("MTCNN's weights are not a Caffe model");
    }
  }

  [[nodiscard]] std::vector<UnknownField> all(int number) const {
    return std::views::iota(0, fields_.field_count()) |
           std::views::transform([this](int index) { return fields_.field(index); }) |
           std::views::filter([number](const UnknownField& field) { return field.number() == number; }) |
           std::ranges::to<std::vector>();
  }

  [[nodiscard]] std::string bytes(int number) const { return std::string(all(number).at(0).length_delimited()); }
  [[nodiscard]] int integer(int number) const { return static_cast<int>(all(number).at(0).varint()); }

 private:
  google::protobuf::UnknownFieldSet fields_;
};

// `channels` is how many the layer takes, and becomes how many it gives.
cv::dnn::LayerParams settings_of(const Message& layer, int& channels) {
  cv::dnn::LayerParams settings;
  settings.type = layer.bytes(layer_type);
  for (const UnknownField& blob : layer.all(layer_blob)) {
    std::string values = Message(blob.length_delimited()).bytes(blob_values);
    settings.blobs.push_back(
        cv::Mat(1, static_cast<int>(values.size() / sizeof(float)), CV_32F, values.data()).clone());
  }
  if (settings.type == "Pooling") {
    const Message pooling(layer.bytes(layer_pooling));
    settings.set("kernel_size", pooling.integer(pooling_size));
    settings.set("stride", pooling.integer(pooling_stride));
  } else if (settings.type != "PReLU") {
    const int inputs = std::exchange(channels, settings.blobs.at(1).cols);
    settings.set("num_output", channels);
    cv::Mat& weights = settings.blobs.front();
    weights = weights.reshape(1, channels);
    if (settings.type == "Convolution") {
      const int side = cvRound(std::sqrt(static_cast<double>(weights.cols) / inputs));
      settings.set("kernel_size", side);
      weights = weights.reshape(1, std::vector{channels, inputs, side, side});
    }
  }
  return settings;
}

}  // namespace

cv::dnn::Net read_mtcnn_network(const std::string& caffe_model) {
  // The other layers served the training.
  constexpr std::array<std::string_view, 4> wanted{"Convolution", "InnerProduct", "Pooling", "PReLU"};
  // The heads' names end in -1, -2 and -3, and each follows the last layer of the trunk.
  constexpr std::array heads{"logits", "box", "landmarks"};
  cv::dnn::Net network;
  int trunk = 0;
  int trunk_channels = 3;
  const Message model(caffe_model);
  for (const UnknownField& field : model.all(net_layer)) {
    const Message layer(field.length_delimited());
    if (!std::ranges::contains(wanted, layer.bytes(layer_type))) {
      continue;
    }
    const std::string name = layer.bytes(layer_name);
    const bool is_head = name.contains('-');
    int channels = trunk_channels;
    cv::dnn::LayerParams settings = settings_of(layer, channels);
    const int added = network.addLayer(is_head ? heads.at(name.back() - '1') : name, settings.type, settings);
    network.connect(trunk, 0, added, 0);
    if (!is_head) {
      trunk = added;
      trunk_channels = channels;
    }
  }
  cv::dnn::LayerParams over_channels;
  over_channels.set("axis", 1);
  network.connect(network.getLayerId(heads.front()), 0, network.addLayer("confidence", "Softmax", over_channels), 0);
  return network;
}

}  // namespace morphflow
