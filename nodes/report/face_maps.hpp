#pragma once

#include <span>
#include <string>
#include <utility>
#include <vector>

#include <opencv2/core/mat.hpp>

#include "engine/data/layout.hpp"
#include "nodes/report/picture.hpp"
#include "nodes/selection/ranking.hpp"

// Features drawn at their places on a grey face. Each sets a picture's pixels and legend.
namespace morphflow {

// Each pixel in the colour of the highest score that lies on it.
void draw_heat(const cv::Mat& face, const Ranking& ranking, Picture& picture);

// The ranking in five equal tiers. HOG features are drawn as strokes; `features` are all that were ranked.
void draw_tiers(const cv::Mat& face, const Ranking& ranking, const std::vector<Entry>& features, Picture& picture);

// One row of HOG features as white strokes on black, each along the edge that it stands for.
void draw_glyphs(cv::Size face, const std::vector<Entry>& features, std::span<const float> values, Picture& picture);

}  // namespace morphflow
