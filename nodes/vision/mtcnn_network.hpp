#pragma once

#include <string>

#include <opencv2/dnn.hpp>

namespace morphflow {

// One of MTCNN's three networks, from the bytes of its authors' .caffemodel file. Its outputs are named `confidence`,
// `box` and, if it has them, `landmarks`.
cv::dnn::Net read_mtcnn_network(const std::string& caffe_model);

}  // namespace morphflow
