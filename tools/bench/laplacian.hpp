#pragma once

#include "linalg/half_matrix.hpp"
#include "linalg/settings.hpp"
#include "mesh/mesh.hpp"
#include "tools/bench/on_cpes.hpp"

namespace taiflow {

/// The published measurements' matrix: a mesh's graph Laplacian, in double precision.
class Laplacian {
 public:
  explicit Laplacian(const Mesh& mesh);

  const Matrix<double>& matrix() const { return matrix_; }
  void multiply() const { matrix_.multiply(b_, x_); }
  void multiply_symmetric() const { half_.multiply(b_, x_); }
  void sweep() const;
  /// Of incomplete factors, with the rows sorted by level or as they stand. The kernels' profiles
  /// are left with one pair of solves alone.
  void solve_triangles(bool by_level) const;
  /// The kernels' profiles are left with the iterations alone.
  void solve(PreconditionerKind kind, int iterations) const;

  /// What the model gives the MPE for one product face by face, which is the published baseline.
  double seconds_by_faces_on_mpe() const;
  /// The processor time of such a product here.
  double seconds_by_faces_here() const;
  /// How many times as fast as that baseline the CPEs are, with `options`.
  double product_speed_up(const cpe::Options& options) const;
  /// The same for PCG with one step of the Neumann series.
  double solve_speed_up(const cpe::Options& options) const;

 private:
  Matrix<double> matrix_;
  HalfMatrix<double> half_;
  Array<double> b_;
  Array<double> x_;
};

}  // namespace taiflow
