#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>
#include <memory>
#include <string>

// Scores photos with a detector that a morphflow graph has saved. This header needs C++17.
namespace morphflow {

enum class Decision : std::uint8_t { bona_fide, morph, too_small, failed };

struct Verdict {
  Decision decision = Decision::failed;
  // Both are NaN if the photo was not judged. It is called a morph when its score is at least the threshold.
  float score = std::numeric_limits<float>::quiet_NaN();
  float threshold = std::numeric_limits<float>::quiet_NaN();
  // Why it was not judged.
  std::string reason{};
};

struct Photo {
  // Throws std::runtime_error if the file cannot be read.
  static Photo read(const std::filesystem::path& path);

  // Those of a JPEG, JPEG 2000, PNG, TIFF, WebP or BMP file.
  std::string bytes{};
};

class SavedDetector;

// Any number of threads may use it at once, and each call works on its caller's thread. Copies share the detector.
class Detector {
 public:
  // Throws std::runtime_error if the file is missing, damaged or from a later version.
  explicit Detector(const std::filesystem::path& path);

  // Whether it judges a document beside a trusted live photo.
  [[nodiscard]] bool is_differential() const;

  // A photo that cannot be judged is no error. These throw std::runtime_error if `live` is given to a detector that is
  // not differential, or is not given to one that is.
  [[nodiscard]] Verdict score(const Photo& document) const;
  [[nodiscard]] Verdict score(const Photo& document, const Photo& live) const;

  // A PNG file of the document's face, coloured where the evidence lies. They also throw if it cannot be judged.
  [[nodiscard]] std::string heat_map(const Photo& document) const;
  [[nodiscard]] std::string heat_map(const Photo& document, const Photo& live) const;

 private:
  std::shared_ptr<const SavedDetector> detector_;
};

}  // namespace morphflow
