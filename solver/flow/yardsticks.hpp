// What a flow's imbalances are measured against.
#pragma once

#include "solver/flow/equations.hpp"
#include "solver/flow/flow.hpp"

namespace taiflow {

/// The imbalance that an error of one unit in a scalar would leave in a steady flow.
double scalar_yardstick(const Balance& balance, const FlowExtent& flow, std::size_t s);

/// By the flow that the boundary values suggest, which stays the same from step to step.
Residuals expected_residuals(const Balance& balance, const FlowExtent& flow);

/// By the flow as it stands, where that is slower: behind an orifice it can be a millionth.
Residuals actual_residuals(const Balance& balance, const FlowExtent& flow);

/// The greatest, or no number if any is none.
double worse_of(const Residuals& residuals);

/// The imbalances over the size of the terms that cancel in them, to compare with a precision.
double relative_imbalance(const Balance& balance);

/// About the mean error in the velocity and the scalars that a time step's imbalances stand for.
/// `cell_size` is a typical length.
double step_error(const Balance& balance, const FlowExtent& flow, double rate, double cell_size);

/// Once there is a `balance`, a speed that is only guessed gives way to one that is measured: the
/// mean along a driven duct or through the openings, or else the root mean square.
FlowScales scales_of(const FlowExtent& flow, const Balance* balance);

}  // namespace taiflow
