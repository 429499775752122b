#pragma once

#include <array>
#include <string>
#include <vector>

#include "mesh/geometry/box.hpp"
#include "mesh/load.hpp"
#include "mesh/quality/slivers.hpp"

namespace taiflow {

/// In degrees. Gmsh's optimiser leaves a few tetrahedra at up to 166, and misses some above 170.
constexpr double max_sliver_angle = 170;
/// In degrees. The correction of a face's diffusive flux is then 2.7 times its implicit part.
constexpr double max_non_orthogonality = 70;
/// A face value is then extrapolated over twice the distance between its cells.
constexpr double max_skewness = 2;

/// A measure of cells or of interior faces that is larger for worse ones.
struct QualityMeasure {
  double mean = 0;
  double worst = 0;
  Point where;                    ///< The centre of the worst cell or face.
  GlobalId over_limit_count = 0;  ///< For the measures that have a limit above.
};

struct ShapeCount {
  std::string shape;  ///< In the plural.
  GlobalId cells = 0;
};

struct PatchSize {
  std::string name;
  std::string family;
  GlobalId faces = 0;
  double area = 0;  ///< A length in 2D.
};

struct MeshQuality {
  GlobalId cells = 0;
  GlobalId interior_faces = 0;
  double volume = 0;               ///< An area in 2D.
  std::vector<ShapeCount> shapes;  ///< Those that occur.
  Box extent;
  std::vector<PatchSize> patches;

  /// In degrees, between a face's normal and the line that joins the centres of its cells.
  QualityMeasure non_orthogonality;
  /// How far that line passes from the face's centre, over its length.
  QualityMeasure skewness;
  /// The distance from a cell's centre to its farthest face centre, over that to its nearest.
  QualityMeasure aspect_ratio;
  /// The length of the sum of a cell's outward area vectors, over the sum of their lengths.
  QualityMeasure closedness;
  /// As `compute_sliver_angles` gives it, over the cells that have one.
  QualityMeasure sliver_angle;
  std::vector<Sliver> worst_slivers;
};

/// Collective; every rank gets the figures of the whole mesh.
MeshQuality measure_quality(const LoadedMesh& loaded);
/// The same without `extent`, `patches` and the slivers. All but `cells` and `shapes` is of a
/// sample, of one cell in so many, which is a power of two up to 256.
MeshQuality measure_interior(const LoadedMesh& loaded, int one_in);

constexpr std::array<const char*, 5> quality_names = {"non_orthogonality", "skewness",
                                                      "aspect_ratio", "closedness", "sliver_angle"};

/// In the order of `quality_names`. For a measure of faces, a cell has that of its worst.
using CellQuality = std::array<double, quality_names.size()>;

/// For each of this rank's cells.
std::vector<CellQuality> quality_by_cell(const Mesh& mesh);

}  // namespace taiflow
