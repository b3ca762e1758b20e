#include "nodes/vision/mtcnn.hpp"

#include <opencv2/dnn.hpp>
#include <opencv2/imgproc.hpp>

#include "nodes/vision/mtcnn_network.hpp"

namespace morphflow {
namespace {

// The authors' settings.
constexpr double pyramid_step = 0.709;
constexpr std::array least_confidence{0.6F, 0.7F, 0.7F};
constexpr int second_window = 24;
constexpr int third_window = 48;
constexpr int stride = 2;

// The smallest faces to look for in turn, as shares of the photo's shorter side.
constexpr std::array face_shares{0.25, 0.08, 0.025};

struct Face {
  cv::Rect2d box{};
  float confidence = 0;
  // Where the network would move the box.
  cv::Rect2d moved{};
  Eyes eyes{};
};
using Faces = std::vector<Face>;

// The networks were trained in MATLAB, so they see photos transposed.
cv::Mat blob_of(const cv::Mat& pixels) {
  cv::Mat turned = pixels.t();
  if (turned.channels() == 1) {
    cv::cvtColor(turned, turned, cv::COLOR_GRAY2RGB);
  }
  return cv::dnn::blobFromImage(turned, 1 / 128.0, {}, cv::Scalar::all(127.5));
}

// `shifts` are of the left, top, right and bottom, as shares of the box.
cv::Rect2d shifted(const cv::Rect2d& box, const cv::Vec4f& shifts) {
  return {box.tl() + cv::Point2d(shifts[0] * box.width, shifts[1] * box.height),
          box.br() + cv::Point2d(shifts[2] * box.width, shifts[3] * box.height)};
}

Faces without_overlaps(const Faces& faces, float most_overlap) {
  std::vector<cv::Rect2d> boxes;
  std::vector<float> confidences;
  for (const Face& face : faces) {
    boxes.push_back(face.box);
    confidences.push_back(face.confidence);
  }
  std::vector<int> kept;
  cv::dnn::NMSBoxes(boxes, confidences, 0, most_overlap, kept);
  Faces rest;
  std::ranges::transform(kept, std::back_inserter(rest), [&](int index) { return faces[index]; });
  return rest;
}

// A photo at half, a quarter and so on of its size, from which any part is quickly had at any scale.
class Pyramid {
 public:
  explicit Pyramid(const cv::Mat& photo) : levels_{photo} {}

  [[nodiscard]] cv::Size size() const { return levels_.front().size(); }

  // What lies outside the photo is black.
  cv::Mat view(const cv::Rect2d& part, cv::Size shown) {
    std::size_t level = 0;
    cv::Point2d step(part.width / shown.width, part.height / shown.height);
    for (; std::min(step.x, step.y) >= 2; step /= 2) {
      if (++level == levels_.size()) {
        cv::Mat half;
        cv::resize(levels_.back()(cv::Rect({}, levels_.back().size() / 2 * 2)), half, {}, 0.5, 0.5, cv::INTER_AREA);
        levels_.push_back(half);
      }
    }
    const cv::Point2d corner = part.tl() / static_cast<double>(1U << level) + (step - cv::Point2d(1, 1)) / 2;
    cv::Mat pixels;
    cv::warpAffine(levels_[level], pixels, cv::Matx23d(step.x, 0, corner.x, 0, step.y, corner.y), shown,
                   cv::INTER_LINEAR | cv::WARP_INVERSE_MAP);
    return pixels;
  }

 private:
  std::vector<cv::Mat> levels_;
};

}  // namespace

class Mtcnn::Cascade {
 public:
  explicit Cascade(const std::vector<std::string>& files) : files_(files), second_(load(2)), third_(load(3)) {}

  std::optional<Eyes> largest_face(Pyramid& photo, double smallest) {
    Faces likely;
    for (const Face& proposed : without_overlaps(propose(photo, smallest), 0.7F)) {
      if (const Face face = examine(photo, proposed, second_window); face.confidence > least_confidence[1]) {
        likely.push_back(face);
      }
    }
    Faces sure;
    for (const Face& candidate : without_overlaps(likely, 0.7F)) {
      if (const Face face = examine(photo, candidate, third_window); face.confidence > least_confidence[2]) {
        sure.push_back(face);
        sure.back().box = face.moved;
      }
    }
    sure = without_overlaps(sure, 0.3F);
    if (sure.empty()) {
      return std::nullopt;
    }
    // Landmarks are placed best from the box that the last network has itself corrected.
    const Face largest = std::ranges::max(sure, {}, [](const Face& face) { return face.box.area(); });
    return examine(photo, largest, third_window).eyes;
  }

 private:
  [[nodiscard]] cv::dnn::Net load(std::size_t stage) const { return read_mtcnn_network(files_.at(stage - 1)); }

  Faces propose(Pyramid& photo, double smallest) {
    const cv::Size2d whole = photo.size();
    Faces faces;
    double scale = window / smallest;
    for (std::size_t level = 0; std::min(whole.width, whole.height) * scale >= window; ++level) {
      // A network is slow to change its input's size, so each level keeps its own.
      if (level == first_.size()) {
        first_.push_back(load(1));
      }
      const cv::Size shown = whole * scale;
      first_[level].setInput(blob_of(photo.view({{}, cv::Size2d(shown) / scale}, shown)));
      std::vector<cv::Mat> maps;
      first_[level].forward(maps, std::vector<std::string>{"confidence", "box"});
      faces.append_range(without_overlaps(windows_in(maps[0], maps[1], scale), 0.5F));
      scale *= pyramid_step;
    }
    return faces;
  }

  static Faces windows_in(const cv::Mat& confidences, const cv::Mat& shifts, double scale) {
    Faces faces;
    for (int x = 0; x < confidences.size[2]; ++x) {
      for (int y = 0; y < confidences.size[3]; ++y) {
        const auto at = [&](const cv::Mat& map, int channel) { return map.ptr<float>(0, channel, x)[y]; };
        if (at(confidences, 1) > least_confidence[0]) {
          const cv::Rect2d box(stride * x / scale, stride * y / scale, window / scale, window / scale);
          faces.push_back({.box = box,
                           .confidence = at(confidences, 1),
                           .moved = shifted(box, {at(shifts, 0), at(shifts, 1), at(shifts, 2), at(shifts, 3)})});
        }
      }
    }
    return faces;
  }

  // What the second or the third network makes of the place that a face was moved to.
  Face examine(Pyramid& photo, const Face& candidate, int side) {
    const cv::Rect2d box = square_around(candidate.moved);
    if (box.empty() || box.width > 2 * std::min(photo.size().width, photo.size().height)) {
      return {.eyes = candidate.eyes};
    }
    cv::dnn::Net& network = side == third_window ? third_ : second_;
    network.setInput(blob_of(photo.view(box, {side, side})));
    std::vector<cv::Mat> outputs;
    using Names = std::vector<std::string>;
    network.forward(outputs,
                    side == third_window ? Names{"confidence", "box", "landmarks"} : Names{"confidence", "box"});
    Face face{.box = box,
              .confidence = outputs[0].ptr<float>()[1],
              .moved = shifted(box, cv::Vec4f(outputs[1].ptr<float>()))};
    for (int eye = 0; eye < 2 && side == third_window; ++eye) {
      // Five x and then five y.
      const float* shares = outputs[2].ptr<float>();
      face.eyes.at(eye) = box.tl() + cv::Point2d(shares[eye], shares[5 + eye]) * box.width - cv::Point2d(0.5, 0.5);
    }
    return face;
  }

  const std::vector<std::string>& files_;
  std::vector<cv::dnn::Net> first_;
  cv::dnn::Net second_;
  cv::dnn::Net third_;
};

std::optional<Eyes> Mtcnn::search(const cv::Mat& photo) const {
  std::shared_ptr<Cascade> cascade;
  if (!idle_.try_pop(cascade)) {
    cascade = std::make_shared<Cascade>(files_);
  }
  Pyramid pyramid(photo);
  std::optional<Eyes> eyes;
  if (smallest_face_ > 0) {
    eyes = cascade->largest_face(pyramid, smallest_face_);
  }
  for (const double share : face_shares) {
    const double smallest = share * std::min(photo.cols, photo.rows);
    if (!eyes && smallest_face_ == 0 && (smallest >= window || share == face_shares.front())) {
      eyes = cascade->largest_face(pyramid, std::max<double>(smallest, window));
    }
  }
  idle_.push(cascade);
  return eyes;
}

}  // namespace morphflow
