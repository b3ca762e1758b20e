#include "nodes/face/drawing.hpp"

#include <numbers>
#include <span>

#include <opencv2/imgproc.hpp>

#include "engine/data/random.hpp"
#include "nodes/image/resample.hpp"

namespace morphflow {
namespace {

using std::numbers::pi;
using Points = std::span<const cv::Point2d>;

// Where the parts of a face start among its 68 points.
enum Part : std::uint8_t {
  jaw = 0,
  brows = 17,
  bridge = 27,
  nostrils = 31,
  eyes = 36,
  lips = 48,
  teeth = 60,
  end = 68
};

// A person. Lengths are in eye distances, from the point between the eyes.
struct Looks {
  explicit Looks(const Digest& person) : random(person) {}

  Random random;
  double half_width = random.uniform(0.98, 1.16);
  double chin = random.uniform(1.6, 1.9);
  double squareness = random.uniform(0.7, 1.0);
  double brow_height = random.uniform(0.27, 0.4);
  double brow_weight = random.uniform(0.05, 0.1);
  double eye_width = random.uniform(0.19, 0.24);
  double eye_height = random.uniform(0.07, 0.1);
  double nose_length = random.uniform(0.62, 0.78);
  double nose_width = random.uniform(0.22, 0.32);
  double mouth_row = nose_length + random.uniform(0.33, 0.43);
  double mouth_width = random.uniform(0.34, 0.46);
  double lip_height = random.uniform(0.09, 0.15);
  double hair_volume = random.uniform(1.06, 1.22);
  double tan = random.uniform(0, 1);
  cv::Scalar skin = cv::Scalar(240, 200, 178) * (1 - tan) + cv::Scalar(128, 84, 62) * tan;
  cv::Scalar hair = cv::Scalar(150, 112, 70) * random.uniform(0.15, 1 - tan / 2);
  cv::Scalar iris{random.uniform(40, 100), random.uniform(50, 100), random.uniform(20, 120)};
  cv::Scalar shirt{random.uniform(30, 200), random.uniform(30, 200), random.uniform(30, 200)};
  double roughness = random.uniform(2.5, 5);
};

// `count` points around an ellipse, clockwise from its left end.
void add_ring(Landmarks& points, cv::Point2d centre, cv::Point2d radii, int count, double bend = 0) {
  for (int i = 0; i < count; ++i) {
    const double across = -std::cos(2 * pi * i / count);
    const double down = -std::sin(2 * pi * i / count);
    points.push_back(centre + cv::Point2d(radii.x * across, radii.y * down - bend * across * across));
  }
}

Landmarks shape_of(const Looks& looks, bool smiles) {
  Landmarks points;
  for (int i = 0; i <= 16; ++i) {
    const double across = -std::cos(pi * i / 16);
    points.emplace_back(looks.half_width * std::copysign(std::pow(std::abs(across), looks.squareness), across),
                        looks.chin * std::sin(pi * i / 16));
  }
  for (const double side : {-0.52, 0.52}) {
    for (int i = -2; i <= 2; ++i) {
      points.emplace_back(side + 0.15 * i, 0.02 * i * i - looks.brow_height);
    }
  }
  for (int i = 0; i < 4; ++i) {
    points.emplace_back(0, looks.nose_length * 0.28 * i);
  }
  for (int i = -2; i <= 2; ++i) {
    points.emplace_back(looks.nose_width * i / 2, looks.nose_length - 0.018 * i * i);
  }
  for (const double side : {-0.5, 0.5}) {
    add_ring(points, {side, 0}, {looks.eye_width, looks.eye_height}, 6);
  }
  const double smile = smiles ? 0.07 : 0;
  add_ring(points, {0, looks.mouth_row}, {looks.mouth_width + smile, looks.lip_height + smile / 2}, 12, 1.5 * smile);
  add_ring(points, {0, looks.mouth_row}, {0.85 * looks.mouth_width + smile, 0.015 + smile / 2}, 8, smile);
  return points;
}

cv::Matx23d pose_of(const Drawing& drawing) {
  Random random(drawing.capture);
  const double distance = random.uniform(0.25, 0.28) * std::min<double>(drawing.size.width, drawing.size.height / 1.25);
  const double tilt = random.uniform(-0.05, 0.05);
  const cv::Point2d centre{drawing.size.width * random.uniform(0.48, 0.52),
                           drawing.size.height * random.uniform(0.42, 0.46)};
  const cv::Point2d half = cv::Point2d(std::cos(tilt), std::sin(tilt)) * distance / 2;
  return similarity({{{-0.5, 0}, {0.5, 0}}}, {centre - half, centre + half});
}

// Paints in the coordinates of the face.
class Painter {
 public:
  Painter(cv::Mat canvas, const cv::Matx23d& pose) : canvas_(std::move(canvas)), pose_(pose) {}

  void fill(Points points, const cv::Scalar& colour) {
    cv::fillPoly(canvas_, std::vector<std::vector<cv::Point>>{place(points)}, colour, cv::LINE_AA, fraction_bits);
  }

  void stroke(Points points, const cv::Scalar& colour, double width, bool closed = false) {
    cv::polylines(canvas_, place(points), closed, colour, std::max(1, cvRound(width / zoom_of(pose_))), cv::LINE_AA,
                  fraction_bits);
  }

  void oval(cv::Point2d centre, cv::Point2d radii, const cv::Scalar& colour) {
    Landmarks ring;
    add_ring(ring, centre, radii, 40);
    fill(ring, colour);
  }

  void soften(double sigma) { cv::GaussianBlur(canvas_, canvas_, {}, sigma / zoom_of(pose_)); }

 private:
  static constexpr int fraction_bits = 4;

  [[nodiscard]] std::vector<cv::Point> place(Points points) const {
    std::vector<cv::Point> placed;
    for (const cv::Point2d& point : points) {
      placed.emplace_back(apply(pose_, point) * (1 << fraction_bits));
    }
    return placed;
  }

  cv::Mat canvas_;
  cv::Matx23d pose_;
};

void paint_head(Painter& painter, const Looks& looks, Points shape) {
  painter.oval({0, -0.35}, {looks.half_width * looks.hair_volume, 1.2 * looks.hair_volume}, looks.hair);
  painter.oval({0, 3.1}, {2.1, 1.1}, looks.shirt);
  painter.oval({0, 1.6}, {0.62, 0.85}, looks.skin * 0.8);
  for (const double side : {-1, 1}) {
    painter.oval({side * looks.half_width, 0.25}, {0.15, 0.3}, looks.skin * 0.88);
  }
  painter.oval({0, 0}, {looks.half_width * 0.99, 1.1}, looks.skin);
  painter.fill(shape.first(brows), looks.skin);
  for (const double side : {-1, 1}) {
    painter.oval({side * 0.48, -0.03}, {0.3, 0.17}, looks.skin * 0.86);
    painter.stroke(Landmarks{{side * 0.12, 0.1}, {side * looks.nose_width, looks.nose_length - 0.1}}, looks.skin * 0.86,
                   0.06);
  }
  painter.stroke(shape.subspan(nostrils, eyes - nostrils), looks.skin * 0.7, 0.06);
  painter.soften(0.025);
}

void paint_features(Painter& painter, const Looks& looks, Points shape, bool smiles) {
  for (const std::size_t side : {0, 1}) {
    const Points eye = shape.subspan(eyes + 6 * side, 6);
    const cv::Point2d pupil = (eye[0] + eye[3]) / 2;
    painter.stroke(shape.subspan(brows + 5 * side, 5), looks.hair * 0.8, looks.brow_weight);
    painter.fill(eye, {228, 222, 218});
    painter.oval(pupil, {0.085, std::min(0.085, looks.eye_height)}, looks.iris);
    painter.oval(pupil, {0.035, 0.035}, {12, 10, 10});
    painter.stroke(eye.first(4), looks.skin * 0.25, 0.022);
    painter.oval(shape[nostrils + 1 + 2 * side] - cv::Point2d(0, 0.03), {0.055, 0.028}, looks.skin * 0.35);
  }
  painter.fill(shape.subspan(lips, teeth - lips), looks.skin.mul({0.85, 0.6, 0.65}));
  painter.fill(shape.subspan(teeth, end - teeth), smiles ? cv::Scalar(232, 226, 212) : looks.skin * 0.35);
}

cv::Mat1f noise(cv::Size size, const Digest& seed, double deviation) {
  cv::Mat1f values(size);
  cv::RNG(seed.low).fill(values, cv::RNG::NORMAL, 0, deviation);
  return values;
}

// Pores and blotches that move with the face, and the sensor's noise, which does not.
cv::Mat1f texture_of(const Drawing& drawing, const Looks& looks, const cv::Matx23d& pose) {
  constexpr int tile = 128;
  cv::Mat1f texture = noise(drawing.size, drawing.capture, 1.2);
  for (const auto& [grain, strength] : {std::pair(0.014, 1.0), std::pair(0.09, 0.6)}) {
    const cv::Matx23d to_picture = pose * cv::Matx33d(grain, 0, 0, 0, grain, 0, 0, 0, 1);
    cv::Mat1f layer;
    cv::warpAffine(noise({tile, tile}, drawing.person, strength * looks.roughness), layer, to_picture, drawing.size,
                   cv::INTER_LINEAR, cv::BORDER_WRAP);
    texture += layer;
  }
  return texture;
}

}  // namespace

Landmarks drawn_landmarks(const Drawing& drawing) {
  Landmarks points = shape_of(Looks(drawing.person), drawing.smiles);
  cv::transform(points, points, pose_of(drawing));
  return points;
}

void draw_face(const Drawing& drawing, const cv::Mat& picture) {
  const Looks looks(drawing.person);
  const Landmarks shape = shape_of(looks, drawing.smiles);
  const cv::Matx23d pose = pose_of(drawing);
  Random random(digest_of(drawing.capture, "light"));
  cv::Mat3b canvas = picture;
  canvas.setTo(cv::Scalar(214, 217, 222) * random.uniform(0.92, 1.05));
  Painter painter(canvas, pose);
  paint_head(painter, looks, shape);
  paint_features(painter, looks, shape, drawing.smiles);
  painter.soften(0.008);

  const cv::Mat1f texture = texture_of(drawing, looks, pose);
  const auto exposure = static_cast<float>(random.uniform(0.92, 1.05));
  const auto slope = static_cast<float>(random.uniform(-0.2, 0.2) / canvas.cols);
  for (int y = 0; y < canvas.rows; ++y) {
    for (int x = 0; x < canvas.cols; ++x) {
      const float light = exposure + slope * (static_cast<float>(x) - static_cast<float>(canvas.cols) / 2);
      canvas(y, x) = cv::Vec3f(canvas(y, x)) * light + cv::Vec3f::all(texture(y, x));
    }
  }
}

}  // namespace morphflow
