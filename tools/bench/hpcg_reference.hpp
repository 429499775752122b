// HPCG 3.1's problem, and its reference algorithm: plain loops over compressed rows.
#pragma once

#include <memory>
#include <vector>

#include "linalg/formats/entries.hpp"
#include "manycore/ranks/halo.hpp"

namespace taiflow {

constexpr int hpcg_levels = 4;

/// This rank's cube of the 27-point matrix. The ranks' cubes are stacked along z.
Entries hpcg_entries(Index size, const Communicator& ranks);
/// For each point of the next coarser level, the row at the same place.
std::vector<Index> hpcg_injection(Index size);

class HpcgReference {
 public:
  using Vector = std::vector<double>;

  HpcgReference(Index size, const Communicator& ranks, int levels = hpcg_levels);

  /// A times ones.
  Vector right_side();
  /// The norm of the residual before CG, and after each iteration.
  std::vector<double> iterate(const Vector& b, int iterations);

 private:
  void multiply(Vector& x, Vector& result) const;
  void sweep_both_ways(const Vector& r, Vector& z) const;
  void cycle(const Vector& r, Vector& z);
  double dot(const Vector& x, const Vector& y) const;

  Index rows_;
  Halo halo_;
  std::vector<Index> starts_;
  std::vector<Index> columns_;
  Vector values_;
  Vector diagonal_;
  Vector product_;
  std::unique_ptr<HpcgReference> coarser_;
  std::vector<Index> injection_;
  Vector coarse_r_;
  Vector coarse_z_;
};

}  // namespace taiflow
