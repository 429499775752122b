#include "tools/bench/hpcg_reference.hpp"

#include <cmath>
#include <numeric>
#include <utility>

namespace taiflow {
namespace {

/// The planes below and above the cube, in that order.
Halo halo_of_cube(Index size, const Communicator& ranks) {
  const Index plane = size * size;
  std::vector<Halo::Neighbour> neighbours;
  for (const int rank : {ranks.rank() - 1, ranks.rank() + 1}) {
    if (rank < 0 || rank == ranks.size()) continue;
    std::vector<Index> sent(plane);
    std::iota(sent.begin(), sent.end(), rank < ranks.rank() ? 0 : plane * (size - 1));
    neighbours.push_back({rank, std::move(sent), plane});
  }
  return {ranks, plane * size, std::move(neighbours)};
}

}  // namespace

Entries hpcg_entries(Index size, const Communicator& ranks) {
  Entries entries;
  entries.own_rows = size * size * size;
  entries.row.reserve(std::size_t{27} * entries.own_rows);
  entries.column.reserve(entries.row.capacity());
  entries.value.reserve(entries.row.capacity());
  const GlobalId n = size;
  const GlobalId first = GlobalId{entries.own_rows} * ranks.rank();
  for (GlobalId row = first; row < first + entries.own_rows; ++row) {
    const GlobalId own_x = row % n;
    const GlobalId own_y = row / n % n;
    const GlobalId own_z = row / n / n;
    for (int k = 0; k < 27; ++k) {
      const GlobalId x = own_x + k % 3 - 1;
      const GlobalId y = own_y + k / 3 % 3 - 1;
      const GlobalId z = own_z + k / 9 - 1;
      if (std::min({x, y, z}) < 0 || std::max(x, y) >= n || z >= n * ranks.size()) continue;
      const GlobalId column = x + n * (y + n * z);
      entries.add(row, column, column == row ? 26 : -1);
    }
  }
  return entries;
}

std::vector<Index> hpcg_injection(Index size) {
  std::vector<Index> rows;
  for (Index z = 0; z < size; z += 2) {
    for (Index y = 0; y < size; y += 2) {
      for (Index x = 0; x < size; x += 2) rows.push_back(x + size * (y + size * z));
    }
  }
  return rows;
}

HpcgReference::HpcgReference(Index size, const Communicator& ranks, int levels)
    : rows_(size * size * size),
      halo_(halo_of_cube(size, ranks)),
      starts_(rows_ + 1, 0),
      diagonal_(rows_),
      product_(rows_) {
  Entries entries = hpcg_entries(size, ranks);
  const GlobalId first = GlobalId{rows_} * ranks.rank();
  const Index plane = size * size;
  columns_.reserve(entries.row.size());
  for (Index e = 0; e < count_of(entries.row); ++e) {
    const auto row = static_cast<Index>(entries.row[e] - first);
    const auto column = static_cast<Index>(entries.column[e] - first);
    columns_.push_back(column < 0       ? rows_ + plane + column
                       : column < rows_ ? column
                                        : halo_.end() - plane + (column - rows_));
    if (column == row) diagonal_[row] = entries.value[e];
    starts_[row + 1] = e + 1;
  }
  values_ = std::move(entries.value);
  if (levels == 1) return;
  coarser_ = std::make_unique<HpcgReference>(size / 2, ranks, levels - 1);
  injection_ = hpcg_injection(size);
  coarse_r_.resize(coarser_->rows_);
  coarse_z_.resize(coarser_->halo_.end());
}

HpcgReference::Vector HpcgReference::right_side() {
  Vector ones(halo_.end(), 1.0);
  multiply(ones, product_);
  return product_;
}

void HpcgReference::multiply(Vector& x, Vector& result) const {
  halo_.update(x.data());
  for (Index i = 0; i < rows_; ++i) {
    double sum = 0;
    for (Index e = starts_[i]; e < starts_[i + 1]; ++e) sum += values_[e] * x[columns_[e]];
    result[i] = sum;
  }
}

void HpcgReference::sweep_both_ways(const Vector& r, Vector& z) const {
  const auto relax = [&](Index i) {
    double sum = r[i];
    for (Index e = starts_[i]; e < starts_[i + 1]; ++e) sum -= values_[e] * z[columns_[e]];
    z[i] = (sum + z[i] * diagonal_[i]) / diagonal_[i];
  };
  halo_.update(z.data());
  for (Index i = 0; i < rows_; ++i) relax(i);
  for (Index i = rows_ - 1; i >= 0; --i) relax(i);
}

void HpcgReference::cycle(const Vector& r, Vector& z) {
  std::fill(z.begin(), z.end(), 0.0);
  sweep_both_ways(r, z);
  if (!coarser_) return;
  multiply(z, product_);
  for (Index c = 0; c < coarser_->rows_; ++c)
    coarse_r_[c] = r[injection_[c]] - product_[injection_[c]];
  coarser_->cycle(coarse_r_, coarse_z_);
  for (Index c = 0; c < coarser_->rows_; ++c) z[injection_[c]] += coarse_z_[c];
  sweep_both_ways(r, z);
}

double HpcgReference::dot(const Vector& x, const Vector& y) const {
  return halo_.ranks().sum(std::inner_product(x.begin(), x.begin() + rows_, y.begin(), 0.0));
}

std::vector<double> HpcgReference::iterate(const Vector& b, int iterations) {
  Vector x(rows_), r = b, q(rows_), z(halo_.end()), p(halo_.end());
  std::vector<double> norms{std::sqrt(dot(r, r))};
  double rho = 1;
  for (int iteration = 0; iteration < iterations; ++iteration) {
    cycle(r, z);
    const double old_rho = std::exchange(rho, dot(r, z));
    for (Index i = 0; i < rows_; ++i) p[i] = z[i] + rho / old_rho * p[i];
    multiply(p, q);
    const double alpha = rho / dot(p, q);
    for (Index i = 0; i < rows_; ++i) x[i] += alpha * p[i];
    for (Index i = 0; i < rows_; ++i) r[i] -= alpha * q[i];
    norms.push_back(std::sqrt(dot(r, r)));
  }
  return norms;
}

}  // namespace taiflow
