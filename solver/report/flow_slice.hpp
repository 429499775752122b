#pragma once

#include <string>
#include <vector>

#include "solver/report/raster.hpp"
#include "solver/results/observer.hpp"

namespace taiflow {

/// A flow at the pixels of a raster.
struct FlowSlice {
  Raster raster;
  std::vector<std::string> scalar_names;
  /// By quantity, as in a row of LocalFlow, and then by pixel. Not a number outside the mesh. The
  /// velocity is in the raster's frame.
  std::vector<std::vector<float>> values;
  /// By quantity, to be added: single precision would lose a small change in a large pressure.
  std::vector<double> offsets;
};

/// As many as a run on so many `cells` can afford.
double pixels_for(GlobalId cells, bool is_in_time);

/// On the one of `rasters` in which the flow turns and shears most, and with the first two scalars.
/// Only the root gets the values. Collective.
FlowSlice slice_flow(const std::vector<LocatedRaster>& rasters, const Observer& observer,
                     const Communicator& ranks);

}  // namespace taiflow
