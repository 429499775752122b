#include <catch2/catch.hpp>

#include "tests/solver/flow/stirred_duct.hpp"

namespace taiflow {
namespace {

double greatest_weight(const Grid& grid) {
  double greatest = 0;
  for (Index entry = 0; entry < grid.cells.neighbours.entries(); ++entry) {
    greatest = std::max(greatest, norm(vector_at(grid.cells.gradient_weight, entry)));
  }
  return greatest;
}

}  // namespace

TEST_CASE("Aggregates whose centres lie almost in a plane get no wild gradient across it") {
  const StirredDuct duct({4, Shape::hexahedron, 1, 0.2}, Convection::linear, false, Communicator());
  const double flattening = GENERATE(0.5, 0.1, 0.02, 1e-3);
  Mesh mesh = duct.mesh;
  Domain domain = duct.domain;
  domain.mesh = &mesh;
  domain.is_coarse = true;
  for (Point& centre : mesh.cell_centre) centre.z *= flattening;
  for (BoundaryFace& face : domain.faces) face.centre.z *= flattening;

  const Grid grid = make_grid(domain, Units{}, make_pattern(mesh.graph));

  CHECK(greatest_weight(grid) < 6 * greatest_weight(duct.equations.grid()));
}

}  // namespace taiflow
