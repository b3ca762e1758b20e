#pragma once

#include "engine/graph/node_spec.hpp"

// What the nodes pass to one another.
namespace morphflow::kinds {

// uint8, height x width x channels; the channels are grey, or red, green and blue.
inline constexpr Kind image{"image", Flow::column};
// uint8: the bytes of a JPEG file.
inline constexpr Kind jpeg{"jpeg", Flow::column};
// float32, 2 x 2: x and y of the eye on the picture's left, then of the other.
inline constexpr Kind eyes{"eyes", Flow::column};
// float64, points x 2: x and y, in a scheme that their count tells.
inline constexpr Kind landmarks{"landmarks", Flow::column};
// float32, planes x height x width.
inline constexpr Kind planes{"planes", Flow::column};
// float32, one dimension.
inline constexpr Kind features{"features", Flow::column};
// float32, 1 x height x width: for each patch of a face, the log of the odds that it is morphed.
inline constexpr Kind evidence{"evidence", Flow::column};
// float32, one number. Higher means morph.
inline constexpr Kind scores{"scores", Flow::column};
// float32: a score, and the threshold at which it is to be judged.
inline constexpr Kind decisions{"decisions", Flow::column};

inline constexpr Kind ranking{"ranking", Flow::value};
inline constexpr Kind model{"model", Flow::value};
inline constexpr Kind patch_model{"patch_model", Flow::value};
inline constexpr Kind network{"network", Flow::value};
// Its array `filters` is float32, filters x side x side.
inline constexpr Kind filters{"filters", Flow::value};
inline constexpr Kind choice{"choice", Flow::value};
inline constexpr Kind threshold{"threshold", Flow::value};
inline constexpr Kind calibration{"calibration", Flow::value};
inline constexpr Kind shortcuts{"shortcuts", Flow::value};
// Its array `picture` is an image.
inline constexpr Kind picture{"picture", Flow::value};

}  // namespace morphflow::kinds
