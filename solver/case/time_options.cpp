#include "solver/case/options.hpp"

namespace taiflow {

std::vector<CaseOption> make_time_options(TimeSettings& time) {
  return {{"end", bind_number(time.end, above_zero),
           "The flow is followed from 0 to this time, in s.", "10", must_be_given},
          {"step", bind_number(time.step, above_zero),
           "A fixed step, in s. Left out, each step follows `tolerance` and `courant`.", "0.01"},
          {"courant", bind_number(time.courant, {1e-4}),
           "The limit on the Courant number of the worst cell."},
          {"max_step", bind_number(time.max_step, above_zero),
           "The longest step, in s. Left out, a hundredth of the run.", "0.1"},
          {"tolerance", bind_number(time.tolerance, {1e-8, 1}),
           "The error that a step may leave in a field, over the field's change in that step."},
          {"write_every", bind_number(time.write_every, above_zero),
           "The time between the frames of a series for ParaView, in s.", "0.5"},
          {"average_from", bind_number(time.average_from, {}),
           "Time averages run from this time to the end, in s.", "5"},
          {"reduction", bind_number(time.reduction, zero_to_one),
           "Each step iterates until its residual has fallen to this share."}};
}

}  // namespace taiflow
