#pragma once

namespace taiflow {

class Equations;

/// In a step of the order of a scalar's diffusion time, iterations hardly reduce a uniform error,
/// and its residual is too small to notice. Between insulated walls it would add up from step to
/// step. This adds to each such scalar the constant that balances its amount. `equations` must have
/// been evaluated. Returns the greatest constant's magnitude. Collective.
double remove_scalar_drift(const Equations& equations);

}  // namespace taiflow
