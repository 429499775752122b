#pragma once

#include <vector>

#include "mesh/load.hpp"
#include "solver/results/wedge_frame.hpp"

namespace taiflow {

/// Pixels on a plane that is normal to an axis of `frame`. They are numbered by rows from the
/// lowest, and their centres have whole coordinates.
struct Raster {
  int across = 0, up = 1, normal = 2;  ///< Axes.
  Point first;                         ///< The centre of pixel 0.
  double width = 1, height = 1;        ///< Of a pixel. They differ in a very slender domain.
  Index columns = 1, rows = 1;
  Motion frame;              ///< From the mesh's coordinates to those of the other members.
  bool is_of_wedge = false;  ///< Then the coordinates are those of a WedgeFrame.

  Index pixels() const { return columns * rows; }
};

/// Neighbouring pixels of a row, whose centres lie in one cell, or beside one that is smaller than
/// they are.
struct PixelRun {
  Index cell = 0;
  Index first = 0;
  Index count = 0;
  Point step;  ///< From the centre of the cell to the first pixel's, in mesh coordinates.
};

struct LocatedRaster {
  Raster raster;
  std::vector<PixelRun> runs;  ///< In this rank's cells.
};

/// The plane of a 2D mesh, or the three through the middle of a 3D mesh, with that normal to z
/// first. A `wedge` has the plane that bisects it before those, and a narrow one has no other. Each
/// has about so many `pixels`. Collective.
std::vector<LocatedRaster> locate_rasters(const LoadedMesh& loaded,
                                          const std::optional<WedgeFrame>& wedge, double pixels);

}  // namespace taiflow
