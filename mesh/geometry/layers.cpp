#include "mesh/geometry/layers.hpp"

#include <cmath>

namespace taiflow {

Layers::Layers(const std::vector<double>& heights, const Communicator& ranks) {
  constexpr double samples_a_rank = 64;
  if (ranks.size() == 1) return;
  const double share =
      samples_a_rank * ranks.size() / std::max(ranks.sum(1.0 * count_of(heights)), 1.0);
  // Steps of the golden ratio never fall in step with rows.
  constexpr double step = 0.6180339887498949;
  double phase = std::fmod(step * static_cast<double>(ranks.sum_before(count_of(heights))), 1);
  std::vector<double> samples;
  for (const double height : heights) {
    if (phase < share) samples.push_back(height);
    phase += phase + step < 1 ? step : step - 1;
  }
  samples = ranks.all_gather(samples);
  std::sort(samples.begin(), samples.end());
  for (int rank = 1; rank < ranks.size() && !samples.empty(); ++rank) {
    tops_.push_back(samples[samples.size() * rank / ranks.size()]);
  }
}

}  // namespace taiflow
