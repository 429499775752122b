#pragma once

#include <vector>

#include "solver/discretisation/grid.hpp"
#include "solver/flow/fields.hpp"
#include "solver/flow/figures.hpp"

namespace taiflow {

class Equations;

/// Reads evaluated equations out in the user's units, by the cells and faces of the mesh. In a
/// driven duct, the pressure includes its mean fall.
class Readout {
 public:
  /// `equations` must outlive it. `place` is that of FinestDomain.
  Readout(const Equations& equations, const Mesh& mesh, const std::vector<Index>& place);

  /// The pressure, in the solver's units, that is to be read as zero.
  void set_pressure_datum(double pressure) { datum_ = pressure; }

  std::vector<FlowValue> cell_values() const;
  std::vector<double> cell_scalar(int scalar) const;
  std::vector<FlowValue> values_at(const std::vector<Index>& cells) const;
  std::vector<double> scalar_at(int scalar, const std::vector<Index>& cells) const;
  std::vector<FlowGradient> gradients_at(const std::vector<Index>& cells) const;
  std::vector<Point> scalar_gradients_at(int scalar, const std::vector<Index>& cells) const;

  Point centre_of(Index cell) const { return first_centre_ + vector_at(centres_, cell); }

  // By face of `Mesh::boundary`.
  std::vector<FlowValue> boundary_values() const;
  std::vector<FaceLoad> boundary_loads() const;
  std::vector<ScalarOnFace> boundary_scalar(int scalar) const;

  // These are collective.
  std::vector<PatchFigures> patch_figures() const;
  DriveFigures drive_figures() const;
  /// The greatest ratio of convection to diffusion across a face.
  double max_cell_peclet() const;
  /// The centre of the cell whose momentum is furthest from balance.
  Point worst_place() const;

 private:
  struct Face {
    Index item;   ///< Where the state has its value; for a face that is left out, its cell.
    Index image;  ///< Of a periodic face, the cell beyond it. Else the item again.
    Index link;   ///< Of a periodic face, its place among the interior faces. Else -1.
    Index patch;
    Point area;
    Point centre;
  };

  /// These two read `count` cells, the k-th of which is `cell_of(k)`.
  template <class CellOf>
  std::vector<FlowValue> values_in(Index count, CellOf cell_of) const;
  template <class CellOf>
  std::vector<double> scalar_in(int scalar, Index count, CellOf cell_of) const;
  template <class Real>
  FlowValue value_at(const Quads<Real>& state, Index item) const;
  template <class Real>
  FlowValue value_on(const Fields<Real>& fields, const Face& face) const;
  template <class Real>
  FaceLoad load_on(const Fields<Real>& fields, const Face& face) const;
  /// The share of the image in the value on a face.
  double image_share(const Face& face) const;
  Point mean_gradient() const;
  FlowGradient gradient_at(Index cell) const;

  const Equations& equations_;
  const Grid& grid_;
  const Units& units_;
  double datum_ = 0;
  std::size_t patches_;
  std::vector<Face> boundary_;
  Point first_centre_;
  Vectors centres_;  // From the first.
};

}  // namespace taiflow
