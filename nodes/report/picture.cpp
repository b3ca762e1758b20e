#include "nodes/report/picture.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <opencv2/imgproc.hpp>

#include "nodes/report/render.hpp"
#include "nodes/vision/module.hpp"

namespace morphflow {
namespace {

constexpr int shown_width = 270;

}  // namespace

std::string Picture::svg() const {
  cv::Mat bgr;
  cv::cvtColor(pixels, bgr, cv::COLOR_RGB2BGR);
  auto keys = nlohmann::json::array();
  for (const auto& [colour, meaning] : legend) {
    keys.push_back({{"colour", fmt::format("rgb({},{},{})", colour[0], colour[1], colour[2])}, {"name", meaning}});
  }
  return render("picture.svg", {{"title", title},
                                {"caveat", caveat},
                                {"width", shown_width},
                                {"height", shown_width * pixels.rows / pixels.cols},
                                {"png", base64(vision().png(bgr))},
                                {"legend", keys}});
}

}  // namespace morphflow
