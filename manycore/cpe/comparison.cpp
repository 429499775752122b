#include "manycore/cpe/comparison.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "manycore/host/run.hpp"

namespace taiflow::cpe {
namespace {

/// At most 1, which is also what a NaN gives.
double relative(double difference, double scale) {
  return difference == 0 ? 0 : std::fmin(std::abs(difference) / scale, 1.0);
}

template <class Real>
double greatest_in(const std::vector<char>& bytes) {
  const auto* const numbers = reinterpret_cast<const Real*>(bytes.data());
  double greatest = 0;
  for (std::size_t i = 0; i < bytes.size() / sizeof(Real); ++i)
    greatest = std::max<double>(greatest, std::abs(numbers[i]));
  return greatest;
}

template <class Real>
double difference_of(const char* found, const std::vector<char>& expected, double scale) {
  const auto* const a = reinterpret_cast<const Real*>(found);
  const auto* const b = reinterpret_cast<const Real*>(expected.data());
  const std::size_t count = expected.size() / sizeof(Real);
  double worst = 0;
  for (std::size_t i = 0; i < count; ++i) {
    // Stray bits in the padding of an array that is on loan give NaN on both sides.
    if (std::isnan(a[i]) && std::isnan(b[i])) continue;
    worst = std::max(worst, relative(a[i] - b[i], scale));
  }
  return worst;
}

}  // namespace

Comparison::Comparison(const Loop& loop, const Footprint& footprint,
                       const std::vector<Range>& tiles) {
  loop.exchange_halos();
  for (int a = 0; a < loop.binding_count; ++a) {
    const JobArray& array = footprint.arrays[a];
    if (array.moves == MOVES_IN) continue;
    // A sweep writes only its items. Past its halo, an array that is on loan may hold any bits.
    const long bytes = (array.moves & SWEPT) != 0 ? long{loop.items} * array.item_bytes
                                                  : footprint.extent_of(array, loop.items);
    outputs_.push_back({array.memory,
                        loop.binding_store[a].number_bytes == sizeof(float),
                        (array.moves & (MOVES_IN | FROM_ZERO)) == MOVES_IN,
                        {array.memory, array.memory + bytes}});
  }
  const Loop adding = loop.with_sums_zeroed();
  for (const Range& tile : tiles) {
    const Index length = footprint.sweeps ? tile.end - tile.begin : slice_size;
    for (Index first = tile.begin; first < tile.end; first += length) {
      Totals terms{};
      run_tile(adding, {first, first + length}, terms);
      for (std::size_t t = 0; t < terms.size(); ++t) {
        totals_[t] += terms[t];
        magnitudes_[t] += std::abs(terms[t]);
      }
    }
  }
  // Arrays may overlap, so all results are taken before any is put back.
  std::vector<std::vector<char>> results;
  for (const Output& output : outputs_)
    results.emplace_back(output.memory, output.memory + output.kept.size());
  for (std::size_t o = 0; o < outputs_.size(); ++o) {
    Output& output = outputs_[o];
    const auto greatest = output.is_single ? greatest_in<float> : greatest_in<double>;
    output.scale = std::max(greatest(results[o]), output.is_read ? greatest(output.kept) : 0);
    std::copy(output.kept.begin(), output.kept.end(), output.memory);
    output.kept.swap(results[o]);
  }
  const Halo* const halo = loop.stencil != nullptr ? loop.stencil->halo() : nullptr;
  for (const Binding& binding : loop) {
    if (halo == nullptr || !binding.refresh_halo) continue;
    const std::size_t item_bytes = binding.item_bytes;
    std::memset(static_cast<char*>(binding.data) + halo->first() * item_bytes, 0xff,
                (halo->end() - halo->first()) * item_bytes);
  }
}

double Comparison::difference(const Totals& totals) const {
  double worst = 0;
  for (const Output& output : outputs_) {
    worst = std::max(worst, output.is_single
                                ? difference_of<float>(output.memory, output.kept, output.scale)
                                : difference_of<double>(output.memory, output.kept, output.scale));
  }
  const double scale = *std::max_element(magnitudes_.begin(), magnitudes_.end());
  for (std::size_t t = 0; t < totals.size(); ++t)
    worst = std::max(worst, relative(totals[t] - totals_[t], scale));
  return worst;
}

}  // namespace taiflow::cpe
