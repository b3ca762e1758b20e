#include <cstdio>
#include <exception>

#include <morphflow/detector.hpp>

// usage: judge DETECTOR.h5 PHOTO...
int main(int count, char** words) try {
  const morphflow::Detector detector(count > 1 ? words[1] : "detector.h5");
  for (int i = 2; i < count; ++i) {
    const morphflow::Verdict verdict = detector.score(morphflow::Photo::read(words[i]));
    const bool is_morph = verdict.decision == morphflow::Decision::morph;
    std::printf("%.9g %s\n", verdict.score, is_morph ? "morph" : verdict.reason.c_str());
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
