#include "solver/flow/system_files.hpp"

#include <numeric>

#include "linalg/formats/matrix_market.hpp"

namespace taiflow {
namespace {

/// `diagonal(row, sum)` is given the sum of the row's weights.
template <class Diagonal>
Entries entries_of(const Matrix<float>& matrix, Diagonal diagonal) {
  const Stencil& columns = matrix.pattern().columns;
  std::vector<GlobalId> id(matrix.pattern().vector_size());
  std::iota(id.begin(), id.end(), matrix.ranks().sum_before(matrix.rows()));
  matrix.pattern().graph->halo.update(id.data());
  Entries entries;
  entries.own_rows = matrix.rows();
  for (Index row = 0; row < matrix.rows(); ++row) {
    double sum = 0;
    for (int k = 0; k < columns.width(row); ++k) {
      const Index entry = columns.entry(row, k);
      const double weight = matrix.weights()[entry];
      if (weight != 0) entries.add(id[row], id[columns.target(entry)], -weight);
      sum += weight;
    }
    entries.add(id[row], id[row], diagonal(row, sum));
  }
  return entries;
}

}  // namespace

void write_momentum_system(const std::string& folder, const Matrix<float>& matrix,
                           const Quads<float>& force) {
  const auto relaxed = [&](Index row, double /*sum*/) {
    return 1.0 / matrix.inverse_diagonal()[row];
  };
  write_matrix(folder + "/momentum.mtx", entries_of(matrix, relaxed), matrix.ranks());
  std::vector<double> b(matrix.rows());
  for (int axis = 0; axis < 3; ++axis) {
    for (Index row = 0; row < matrix.rows(); ++row) b[row] = force(row, axis);
    write_vector(folder + "/momentum-rhs-" + "xyz"[axis] + ".mtx", b, matrix.ranks());
  }
}

void write_pressure_system(const std::string& folder, const Matrix<float>& matrix,
                           const Array<float>& mass_defect) {
  const Communicator& ranks = matrix.ranks();
  bool anchored = false;
  const auto whole = [&](Index row, double sum) {
    anchored |= matrix.row_sums()[row] != 0;
    return sum + matrix.row_sums()[row];
  };
  write_matrix(folder + "/pressure.mtx", entries_of(matrix, whole), ranks);
  std::vector<double> b(mass_defect.data(), mass_defect.data() + matrix.rows());
  if (!ranks.any(anchored)) {
    const double sum = ranks.sum(std::accumulate(b.begin(), b.end(), 0.0));
    const double mean = sum / ranks.sum(static_cast<double>(b.size()));
    for (double& value : b) value -= mean;
  }
  write_vector(folder + "/pressure-rhs.mtx", b, ranks);
}

}  // namespace taiflow
