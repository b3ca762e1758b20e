#include "nodes/neural/safetensors.hpp"

#include <cstring>

#include <hwy/base.h>
#include <nlohmann/json.hpp>

#include "engine/data/errors.hpp"

namespace morphflow {
namespace {

// A header has an object for each array, with lists in it.
constexpr int max_header_depth = 4;

template <class Stored>
Tensor converted(std::string_view bytes, const Shape& shape) {
  double count = 1;
  std::ranges::for_each(shape, [&](std::size_t side) { count *= static_cast<double>(side); });
  if (count * sizeof(Stored) != static_cast<double>(bytes.size())) {
    throw std::out_of_range("an array's shape does not fit its bytes");
  }
  Tensor tensor = Tensor::of<float>(shape);
  for (float& value : tensor.values<float>()) {
    Stored stored{};
    hwy::CopyBytes<sizeof stored>(bytes.data(), &stored);
    bytes.remove_prefix(sizeof stored);
    value = hwy::ConvertScalarTo<float>(stored);
  }
  return tensor;
}

std::map<std::string, Tensor> read_arrays(std::string_view bytes) {
  static const std::map<std::string, Tensor (*)(std::string_view, const Shape&)> readers{
      {"F16", converted<hwy::float16_t>},
      {"BF16", converted<hwy::bfloat16_t>},
      {"F32", converted<float>},
      {"F64", converted<double>}};
  std::uint64_t header_size = 0;
  bytes.copy(reinterpret_cast<char*>(&header_size), sizeof header_size);
  bytes = bytes.substr(sizeof header_size);
  const std::string_view data = bytes.substr(header_size);
  const auto header = nlohmann::json::parse(bytes.substr(0, header_size), [](int depth, auto, auto&) {
    return depth <= max_header_depth ? true : throw std::out_of_range("its header is nested too deeply");
  });
  std::map<std::string, Tensor> arrays;
  std::size_t taken = 0;
  for (const auto& [name, array] : header.items()) {
    if (name != "__metadata__" && readers.contains(array.at("dtype"))) {
      const auto [begin, end] = array.at("data_offsets").get<std::array<std::size_t, 2>>();
      const std::string_view own = data.substr(begin, end - begin);
      if (taken += own.size(); taken > data.size()) {
        throw std::out_of_range("its arrays overlap");
      }
      arrays[name] = readers.at(array.at("dtype"))(own, array.at("shape").get<Shape>());
    }
  }
  return arrays;
}

}  // namespace

std::map<std::string, Tensor> read_safetensors(std::string_view bytes) {
  constexpr const char* advice =
      "it is cut short, or not a safetensors file. To convert PyTorch's: "
      "safetensors.torch.save_file(torch.load(OLD), NEW)";
  try {
    return read_arrays(bytes);
  } catch (const std::out_of_range&) {
    throw RunError("{}", advice);
  } catch (const nlohmann::json::exception&) {
    throw RunError("{}", advice);
  }
}

}  // namespace morphflow
