#include "solver/acceleration/anderson.hpp"

#include <algorithm>
#include <cstdint>

#include "generated/solver/kernels/mixing.hpp"

namespace taiflow {
namespace {

/// The oldest item becomes the first, to be overwritten.
template <class T>
void recycle_oldest(std::vector<T>& items) {
  std::rotate(items.begin(), items.end() - 1, items.end());
}

/// A few factors do not need every cell to be fitted: one slice out of each run of `stride`, at a
/// place that falls in step with no mesh. Ranks weigh alike, as they have about as many cells.
Stencil sample_of(Index cells) {
  constexpr Index enough_slices = 1024;
  const Index slices = padded(cells) / slice_size;
  const Index stride = std::clamp(slices / enough_slices, 1, 16);
  return Stencil::uniform(slices / stride * slice_size, 1, nullptr, [&](Index item, int /*k*/) {
    const Index run = item / slice_size;
    const auto scrambled = static_cast<Index>(static_cast<std::uint32_t>(run) * 2654435761U >> 16);
    return (run * stride + scrambled % stride) * slice_size + item % slice_size;
  });
}

/// Solves the normal equations `rows`, each with its right-hand side last. An unknown whose column
/// adds next to nothing to those before it is rounding noise, and is left at zero.
std::vector<double> solve_normal_equations(std::vector<std::vector<double>> rows) {
  constexpr double least_new_share = 1e-6;
  const std::size_t n = rows.size();
  std::vector<double> least_pivot(n);
  for (std::size_t i = 0; i < n; ++i) least_pivot[i] = least_new_share * rows[i][i];
  const auto usable = [&](std::size_t i) { return rows[i][i] > std::max(least_pivot[i], 0.0); };

  for (std::size_t i = 0; i < n; ++i) {
    if (!usable(i)) continue;
    for (std::size_t j = i + 1; j < n; ++j) {
      const double factor = rows[j][i] / rows[i][i];
      for (std::size_t k = i; k <= n; ++k) rows[j][k] -= factor * rows[i][k];
    }
  }
  std::vector<double> x(n, 0);
  for (std::size_t i = n; i-- > 0;) {
    if (!usable(i)) continue;
    double rest = rows[i][n];
    for (std::size_t k = i + 1; k < n; ++k) rest -= rows[i][k] * x[k];
    x[i] = rest / rows[i][i];
  }
  return x;
}

}  // namespace

template <int Width>
Anderson::History<Width>::History(int depth, Index samples, Index cells) {
  for (int j = 0; j <= depth; ++j) steps.emplace_back(samples);
  for (int j = 0; j < depth; ++j) image_changes.emplace_back(cells);
}

Anderson::Anderson(const Equations& equations, int depth)
    : equations_(equations),
      grid_(equations.grid()),
      depth_(depth),
      sample_(sample_of(grid_.cell_count())),
      histories_(depth, sample_.items(), grid_.cell_count()),
      products_(depth + 1, std::vector<double>(depth + 1)) {
  for (std::size_t s = 0; s < grid_.scalars.size(); ++s) {
    histories_.scalars.emplace_back(depth, sample_.items(), grid_.cell_count());
  }
}

void Anderson::restart() {
  known_ = 0;
  shift_state({});
}

void Anderson::mix() {
  record_step();
  shift_state(best_factors());
}

void Anderson::shorten(int depth) {
  depth_ = std::min(depth_, depth);
  known_ = std::min(known_, depth_ + 1);
  const auto drop_oldest = [&](auto& history) {
    history.steps.resize(depth_ + 1);
    history.image_changes.resize(depth_);
  };
  for_each_unknown(drop_oldest, histories_);
}

void Anderson::record_step() {
  const int old_count = std::min(known_, depth_);
  Totals totals{};
  const auto record = [&](const auto& unknown, auto& history) {
    using K = KernelsFor<MixingKernels, decltype(unknown)>;
    using A = typename K::Step;
    const Totals own =
        for_each(K::record_step(), sample_, gathers(&A::volume, grid_.cells.volume),
                 gathers(&A::image, unknown.state), gathers(&A::argument, unknown.origin),
                 bind_each(Access::read, &A::old_steps, history.steps, old_count),
                 sets(&A::old_count, old_count), writes(&A::step, history.steps.back()),
                 sets(&A::is_scalar, unknown.is_scalar));
    for (int j = 0; j <= old_count; ++j) totals[j] += own[j];
    recycle_oldest(history.steps);
  };
  equations_.with_fields([&](const auto& fields) { for_each_unknown(record, fields, histories_); });
  grid_.ranks().sum(totals.data(), old_count + 1);

  known_ = old_count + 1;
  recycle_oldest(products_);
  for (std::vector<double>& row : products_) recycle_oldest(row);
  products_[0][0] = totals[old_count];
  for (int j = 1; j < known_; ++j) products_[0][j] = products_[j][0] = totals[j - 1];
}

/// The factors c that make step 0 + sum_j c_j (step j - step j+1) least.
std::vector<double> Anderson::best_factors() const {
  const auto& p = products_;
  std::vector<std::vector<double>> rows(known_ - 1);
  for (int i = 0; i + 1 < known_; ++i) {
    for (int j = 0; j + 1 < known_; ++j) {
      rows[i].push_back(p[i][j] - p[i][j + 1] - p[i + 1][j] + p[i + 1][j + 1]);
    }
    rows[i].push_back(p[i + 1][0] - p[i][0]);
  }
  return solve_normal_equations(rows);
}

void Anderson::shift_state(const std::vector<double>& factors) {
  const auto shift = [&](const auto& unknown, auto& history) {
    using K = KernelsFor<MixingKernels, decltype(unknown)>;
    using A = typename K::Mix;
    const auto with_factors = [&](A& arguments, Loop& /*loop*/) {
      std::copy(factors.begin(), factors.end(), arguments.factors);
    };
    const auto* older = &history.image_changes[1];
    for_each(K::mix_images(), grid_.cell_count(),
             updates(&A::newest_change, history.image_changes.front()),
             bind_each(Access::read, &A::older_changes, older,
                       std::max<std::size_t>(factors.size(), 1) - 1),
             sets(&A::count, factors.size()), with_factors, updates(&A::state, unknown.state),
             updates(&A::argument, unknown.origin), writes(&A::shift, history.image_changes.back()),
             sets(&A::is_scalar, unknown.is_scalar));
    recycle_oldest(history.image_changes);
  };
  equations_.with_fields([&](const auto& fields) { for_each_unknown(shift, fields, histories_); });
}

}  // namespace taiflow
