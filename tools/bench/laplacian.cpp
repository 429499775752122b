#include "tools/bench/laplacian.hpp"

#include <cmath>
#include <ctime>

#include "linalg/krylov/conjugate_gradient.hpp"
#include "linalg/preconditioners/factors.hpp"
#include "linalg/preconditioners/gauss_seidel.hpp"
#include "linalg/preconditioners/levelled.hpp"
#include "manycore/cpe/device/device.hpp"
#include "manycore/machine/machine.hpp"

namespace taiflow {
namespace {

std::shared_ptr<const Pattern> pattern_of(const Mesh& mesh) {
  std::vector<float> strength;
  for (const Point& area : mesh.face_area) strength.push_back(static_cast<float>(norm(area)));
  return make_pattern(mesh.graph, coarsen_fully(*mesh.graph, strength, 3));
}

}  // namespace

Laplacian::Laplacian(const Mesh& mesh)
    : matrix_(pattern_of(mesh)),
      half_(matrix_.pattern()),
      b_(matrix_.make_vector()),
      x_(matrix_.make_vector()) {
  const LinkWeights<double> weights(matrix_.pattern());
  for (const Index place : matrix_.pattern().link_loop.place)
    weights.in_first()[place] = weights.in_second()[place] = 1;
  matrix_.assemble(weights);
  half_.update(matrix_);
  for (Index row = 0; row < matrix_.rows(); ++row) b_[row] = std::sin(row);
}

void Laplacian::sweep() const {
  gauss_seidel(matrix_, b_, x_, Direction::forwards, true);
}

void Laplacian::solve(PreconditionerKind kind, int iterations) const {
  PreconditionerSettings settings;
  settings.kind = kind;
  settings.degree = 1;
  const auto preconditioner = make_preconditioner(matrix_, settings);
  preconditioner->update();
  ConjugateGradient<double> solver(matrix_, NullSpace::constant);
  reset_kernel_profiles();
  static_cast<void>(solver.solve(*preconditioner, b_, x_, {0, iterations}));
}

void Laplacian::solve_triangles(bool by_level) const {
  std::unique_ptr<Preconditioner<double>> factors;
  if (by_level) {
    factors = std::make_unique<LevelledFactors<double>>(matrix_, PreconditionerKind::ilu0);
  } else {
    factors = std::make_unique<TriangularFactors<double>>(matrix_, PreconditionerKind::ilu0);
  }
  factors->update();
  Array<double> z = matrix_.make_vector();
  if (!cpe::is_emulated()) factors->apply(b_, z);
  reset_kernel_profiles();
  factors->apply(b_, z);
}

/// A cell has its diagonal, x, and y twice. A face has a weight and two indices, through each of
/// which it loads x and adds into y.
double Laplacian::seconds_by_faces_on_mpe() const {
  const double faces = count_of(matrix_.pattern().graph->links);
  return machine_in_use().mpe_seconds(32.0 * matrix_.rows() + 16 * faces, 4 * faces);
}

double Laplacian::seconds_by_faces_here() const {
  const std::vector<Link>& faces = matrix_.pattern().graph->links;
  const Array<double>& weight = matrix_.weights();
  const std::clock_t start = std::clock();
  int products = 0;
  for (; products < 3 || std::clock() - start < CLOCKS_PER_SEC / 100; ++products) {
    for (Index row = 0; row < matrix_.rows(); ++row) x_[row] = matrix_.row_sums()[row] * b_[row];
    for (Index f = 0; f < count_of(faces); ++f) {
      x_[faces[f].first] -= weight[f] * b_[faces[f].second];
      x_[faces[f].second] -= weight[f] * b_[faces[f].first];
    }
  }
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC / products;
}

double Laplacian::product_speed_up(const cpe::Options& options) const {
  return seconds_by_faces_on_mpe() / time_on_cpes([&] { multiply(); }, options).seconds;
}

double Laplacian::solve_speed_up(const cpe::Options& options) const {
  const CpeWork work = time_on_cpes([&] { solve(PreconditionerKind::neumann, 10); }, options);
  double on_mpe = 0;
  for (const KernelProfile& kernel : kernel_profiles()) {
    const bool is_product = kernel.name.find("spmv") != std::string::npos;
    on_mpe += is_product ? static_cast<double>(kernel.calls) * seconds_by_faces_on_mpe()
                         : kernel.cpe.seconds_without_cpes;
  }
  return on_mpe / work.seconds;
}

}  // namespace taiflow
