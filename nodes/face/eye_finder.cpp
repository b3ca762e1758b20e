#include "nodes/face/eye_finder.hpp"

#include "engine/data/files.hpp"
#include "nodes/corpus/assets.hpp"
#include "nodes/face/yunet.hpp"
#include "nodes/image/image.hpp"

namespace morphflow {
namespace {

const Asset::File& yunet_file() { return std::ranges::find(asset_catalogue(), "yunet", &Asset::name)->files.front(); }

}  // namespace

void EyeFinder::depend(Dependencies& dependencies) const {
  if (detector_ == Detector::landmarks) {
    dependencies.reads.files.insert("landmarks");
    return;
  }
  const std::filesystem::path model = asset_file("yunet", yunet_file().path);
  if (sha256_of(read_file(model, RowFile::max_bytes)) != yunet_file().sha256) {
    throw InputError("{} is damaged; get it again with `morphflow fetch yunet`", model.string());
  }
  dependencies.facts["yunet"] = yunet_file().sha256;
}

void EyeFinder::check() const {
  if (detector_ != Detector::landmarks) {
    return;
  }
  if (in_.layout.marks.contains(moved_mark)) {
    throw InputError("landmarks refer to the original photos, and these have been moved or scaled").at("detector");
  }
  if (!in_.rows->empty() && std::ranges::none_of(*in_.rows, [](const RowPtr& row) { return has_landmarks(*row); })) {
    throw InputError("the manifest has no `landmarks` column").at("detector");
  }
}

void EyeFinder::prepare() {
  if (detector_ == Detector::yunet) {
    yunet_ = std::make_shared<const Yunet>(asset_file("yunet", yunet_file().path));
  }
}

Tensor EyeFinder::find_eyes(const Sample& sample) const {
  const cv::Mat photo = as_mat(sample[in_]);
  const Eyes eyes = detector_ == Detector::yunet ? yunet_->find_eyes(photo) : eyes_of(landmarks_of(*sample.row));
  if (std::ranges::none_of(eyes,
                           [&](cv::Point2d eye) { return cv::Rect2d({}, cv::Size2d(photo.size())).contains(eye); })) {
    throw BadRow("its eyes lie outside the photo");
  }
  Tensor tensor = Tensor::of<float>({2, 2});
  std::ranges::transform(std::array{eyes[0].x, eyes[0].y, eyes[1].x, eyes[1].y}, tensor.values<float>().begin(),
                         [](double coordinate) { return static_cast<float>(coordinate); });
  return tensor;
}

}  // namespace morphflow
