#include <exception>
#include <iostream>

#include <morphflow/detector.hpp>

// usage: judge DETECTOR.h5 PHOTO...
int main(int count, char** words) try {
  const morphflow::Detector detector(count > 1 ? words[1] : "detector.h5");
  for (int i = 2; i < count; ++i) {
    const morphflow::Verdict verdict = detector.score(morphflow::Photo::read(words[i]));
    const bool is_morph = verdict.decision == morphflow::Decision::morph;
    std::cout << verdict.score << ' ' << (is_morph ? "morph" : verdict.reason) << '\n';
  }
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
