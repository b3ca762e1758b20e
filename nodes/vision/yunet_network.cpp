#include "nodes/vision/yunet_network.hpp"

#include <ranges>

#include <boost/algorithm/string/replace.hpp>
#include <google/protobuf/unknown_field_set.h>
#include <opencv2/dnn.hpp>

#include "nodes/external/onnx_session.hpp"

namespace morphflow {
namespace {

using google::protobuf::UnknownFieldSet;

constexpr float min_confidence = 0.7F;
constexpr float max_overlap = 0.3F;
// The network has four outputs for each of these, with a row for each square of so many pixels.
constexpr std::array strides{8, 16, 32};
constexpr std::array outputs{"cls_8",   "obj_8",  "bbox_8", "kps_8",  "cls_16",  "obj_16",
                             "bbox_16", "kps_16", "cls_32", "obj_32", "bbox_32", "kps_32"};
constexpr std::size_t box_length = 4;
constexpr std::size_t points_length = 10;

// The numbers of the fields in onnx.proto.
constexpr int model_graph = 7;
constexpr int graph_input = 11;
constexpr int graph_output = 12;
constexpr int graph_shapes = 13;
constexpr int value_type = 2;

// Lets `change` edit each nested message of that number.
template <class Change>
void edit(UnknownFieldSet& message, int number, const Change& change) {
  for (int i = 0; i < message.field_count(); ++i) {
    if (message.field(i).number() == number) {
      std::string bytes(message.field(i).length_delimited());
      change(bytes);
      message.mutable_field(i)->set_length_delimited(bytes);
    }
  }
}

template <class Change>
void parsed(std::string& bytes, const Change& change) {
  UnknownFieldSet message;
  const bool is_read = message.ParseFromString(bytes);
  change(message);
  if (!is_read || !message.SerializeToString(&bytes)) {
    throw RunError("YuNet's weights are not an ONNX model");
  }
}

// The file declares every shape for 640 x 640 pixels, though its layers take any multiple of 32. Only the file with the
// checksum in assets.json comes here.
std::string for_any_size(std::string model) {
  // A dimension of 640, and named ones of the same length; and the type of a float tensor of any shape.
  constexpr std::string_view fixed_side = "\x08\x80\x05";
  constexpr std::string_view any_floats = "\x0a\x02\x08\x01";
  const auto open_graph = [&](UnknownFieldSet& graph) {
    graph.DeleteByNumber(graph_shapes);
    edit(graph, graph_input, [&](std::string& input) {
      boost::replace_first(input, fixed_side, "\x12\x01h");
      boost::replace_first(input, fixed_side, "\x12\x01w");
    });
    edit(graph, graph_output, [&](std::string& output) {
      parsed(output,
             [&](UnknownFieldSet& value) { edit(value, value_type, [&](std::string& type) { type = any_floats; }); });
    });
  };
  parsed(model, [&](UnknownFieldSet& whole) {
    edit(whole, model_graph, [&](std::string& graph) { parsed(graph, open_graph); });
  });
  return model;
}

// Blue, green and red, one below the other, and black up to `size`.
cv::Mat1f stacked_planes(const cv::Mat& picture, cv::Size size) {
  const cv::Mat1f planes(3 * size.height, size.width, 0.0F);
  std::vector<cv::Mat> channels;
  cv::split(picture, channels);
  for (int i = 0; i < 3; ++i) {
    channels[2 - i].convertTo(planes(cv::Rect({0, i * size.height}, picture.size())), CV_32F);
  }
  return planes;
}

}  // namespace

YunetNetwork::YunetNetwork(std::string_view model)
    : session_(std::make_shared<Ort::Session>(open_onnx_session(for_any_size(std::string(model))))) {}

std::vector<YunetNetwork::Face> YunetNetwork::faces_in(const cv::Mat& picture) const {
  const auto padded = [](int side) { return (side + strides.back() - 1) / strides.back() * strides.back(); };
  const cv::Size size(padded(picture.cols), padded(picture.rows));
  cv::Mat1f planes = stacked_planes(picture, size);
  const std::array<std::int64_t, 4> shape{1, 3, size.height, size.width};
  const auto input = Ort::Value::CreateTensor(Ort::MemoryInfo::CreateCpu(OrtArenaAllocator, OrtMemTypeDefault),
                                              planes[0], planes.total(), shape.data(), shape.size());
  const char* input_name = "input";
  const std::vector<Ort::Value> found = session_->Run({}, &input_name, &input, 1, outputs.data(), outputs.size());

  std::vector<Face> faces;
  std::vector<cv::Rect> boxes;
  std::vector<float> confidences;
  for (const auto [level, stride] : std::views::enumerate(strides)) {
    const auto output = [&](int part) { return found[4 * level + part].GetTensorData<float>(); };
    const auto [is_face, is_object, all_boxes, all_points] = std::array{output(0), output(1), output(2), output(3)};
    for (int square = 0; square < size.area() / (stride * stride); ++square) {
      const float confidence = std::sqrt(is_face[square] * is_object[square]);
      if (confidence < min_confidence) {
        continue;
      }
      const auto [row, column] = std::div(square, size.width / stride);
      const auto place = [&](const float* offset) {
        return cv::Point2d(offset[0] + static_cast<float>(column), offset[1] + static_cast<float>(row)) * stride;
      };
      const float* box = all_boxes + box_length * square;
      const float* points = all_points + points_length * square;
      const cv::Point2d half = cv::Point2d(std::exp(box[2]), std::exp(box[3])) * (stride / 2.0);
      faces.push_back({.box = {place(box) - half, place(box) + half}, .eyes = {place(points), place(points + 2)}});
      boxes.emplace_back(faces.back().box);
      confidences.push_back(confidence);
    }
  }
  std::vector<int> kept;
  cv::dnn::NMSBoxes(boxes, confidences, min_confidence, max_overlap, kept);
  return {std::from_range, kept | std::views::transform([&](int index) { return faces[index]; })};
}

}  // namespace morphflow
