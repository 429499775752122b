#pragma once

#include <cmath>
#include <functional>

#include "linalg/matrix.hpp"
#include "tests/support/box_graph.hpp"

namespace taiflow {

/// A number between -1 and 1 that depends on nothing but `id`, and so not on the rank count.
inline double scrambled(Index id) {
  return std::sin(1e3 * std::sqrt(id + 0.5));
}

/// A matrix on a box, and a plain double-precision copy of it to check against.
template <class Real>
class BoxMatrix {
 public:
  /// `weight(row, column, axis)` takes ids. `anchor` is the row sum on the plane x = 0.
  BoxMatrix(std::array<Index, 3> size, const std::function<double(Index, Index, int)>& weight,
            double anchor)
      : box(size, Communicator::world()), matrix(pattern_for(box, weight)) {
    const LinkWeights<Real> weights(matrix.pattern());
    for (Index l = 0; l < count_of(box.graph->links); ++l) {
      const auto [a, b] = box.graph->links[l];
      const Index place = matrix.pattern().link_loop.place[l];
      const int axis = box.axis_of({a, b});
      weights.in_first()[place] = static_cast<Real>(weight(box.id[a], box.id[b], axis));
      weights.in_second()[place] = static_cast<Real>(weight(box.id[b], box.id[a], axis));
      add_coupling(a, b, weights.in_first()[place]);
      if (b < matrix.rows()) add_coupling(b, a, weights.in_second()[place]);
    }
    for (Index row = 0; row < matrix.rows(); ++row) {
      matrix.row_sums()[row] = box.position(row)[0] == 0 ? static_cast<Real>(anchor) : 0;
      diagonal[row] += matrix.row_sums()[row];
    }
    matrix.assemble(weights);
  }

  /// A vector with a fresh halo.
  Array<Real> vector(const std::function<double(Index)>& of_id) const {
    Array<Real> x = matrix.make_vector();
    for (Index i = 0; i < count_of(box.id); ++i) {
      if (box.id[i] >= 0) x[i] = static_cast<Real>(of_id(box.id[i]));
    }
    return x;
  }

  /// Row `row` of A x, for an x with a fresh halo.
  template <class Vector>
  double product(Index row, const Vector& x) const {
    double sum = diagonal[row] * x[row];
    for (const auto& [column, value] : off_diagonal[row]) sum += value * x[column];
    return sum;
  }

  BoxGraph box;
  Matrix<Real> matrix;
  std::vector<double> diagonal = std::vector<double>(matrix.rows());
  std::vector<std::vector<std::pair<Index, double>>> off_diagonal{diagonal.size()};

 private:
  static std::shared_ptr<const Pattern> pattern_for(
      const BoxGraph& box, const std::function<double(Index, Index, int)>& weight) {
    std::vector<float> strength;
    for (const Link& link : box.graph->links) {
      const double w = weight(box.id[link.first], box.id[link.second], box.axis_of(link));
      strength.push_back(static_cast<float>(std::sqrt(w)));
    }
    return make_pattern(box.graph, coarsen_fully(*box.graph, strength, 3));
  }

  void add_coupling(Index row, Index column, double weight) {
    off_diagonal[row].emplace_back(column, -weight);
    diagonal[row] += weight;
  }
};

}  // namespace taiflow
