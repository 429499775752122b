#include "solver/acceleration/perturbed_flow.hpp"

#include <array>
#include <cmath>

#include "generated/solver/kernels/levels.hpp"
#include "linalg/many_vectors.hpp"

namespace taiflow {
namespace {

/// Of the flow's speed. The errors of nonlinearity and of single precision are then both about
/// 1e-3.
constexpr double relative_perturbation = 2e-3;

template <class Real>
Quads<float> get_part(const Perturbation& perturbation, const Unknown<Real, 4>& /*flow*/,
                      Index /*cell_count*/) {
  return perturbation.records.from(0);
}

template <class Real>
Array<float> get_part(const Perturbation& perturbation, const Unknown<Real, 1>& /*temperature*/,
                      Index cell_count) {
  return perturbation.numbers.from(4 * padded(cell_count));
}

/// Copies the own cells. `to` is allocated if it is empty.
template <class Real, int Width>
void copy_cells(Index cell_count, const Array<Real, Width>& from, Array<Real, Width>& to) {
  if (to.size() == 0) to = Array<Real, Width>(cell_count);
  const Array<Real> numbers = from.numbers();
  combine(Width * padded(cell_count), to.numbers(), 0, {{1, &numbers}});
}

}  // namespace

template <class Visit>
void PerturbedFlow::for_each_perturbed_unknown(Visit visit) const {
  equations_.with_fields([&](const auto& fields) {
    auto& base = std::get<std::decay_t<decltype(fields)>>(base_);
    visit(fields, base);
    if (!equations_.flow().buoyancy) return;
    base.scalars.resize(1);
    visit(fields.scalars.front(), base.scalars.front());
  });
}

PerturbedFlow::PerturbedFlow(Level& level, Convection finest_convection)
    : level_(level),
      equations_(level.equations()),
      grid_(equations_.grid()),
      original_convection_(equations_.get_convection()) {
  if (grid_.is_coarse && finest_convection != Convection::upwind) {
    equations_.set_convection(Convection::linear_upwind);
  }
  equations_.set_forcing_enabled(true);
  save_base_state();
  const FlowExtent& flow = equations_.flow();
  // Buoyancy can move fluid that is at rest, at about the unit of speed.
  const double speed = flow.buoyancy ? 1 : std::sqrt(2 * equations_.balance().energy / flow.volume);
  target_change_ = relative_perturbation * speed;
  reference_norm_ = speed * std::sqrt(flow.volume);
  linear_amplitude_ = relative_perturbation * reference_norm_;
}

PerturbedFlow::~PerturbedFlow() {
  level_.set_inertia({});
  equations_.set_forcing_enabled(false);
  equations_.set_convection(original_convection_);
}

Perturbation PerturbedFlow::make_zero_perturbation() const {
  const Index cell_count = padded(grid_.cell_count());
  Perturbation perturbation;
  perturbation.records =
      Quads<float>(cell_count + (equations_.flow().buoyancy ? cell_count / 4 : 0));
  perturbation.numbers = perturbation.records.numbers();
  return perturbation;
}

double PerturbedFlow::compute_norm(const Perturbation& perturbation) const {
  const Array<float>& numbers = perturbation.numbers;
  return std::sqrt(grid_.ranks().sum(dots(numbers.size(), numbers, {&numbers})[0]));
}

void PerturbedFlow::normalise(const Perturbation& perturbation) const {
  const double norm = compute_norm(perturbation);
  if (norm > 0) combine(perturbation.numbers.size(), perturbation.numbers, 1 / norm, {});
}

void PerturbedFlow::save_base_state() {
  for_each_perturbed_unknown([&](const auto& unknown, auto& base) {
    copy_cells(grid_.cell_count(), unknown.state, base.state);
  });
}

void PerturbedFlow::apply(const Perturbation& perturbation, double state_amplitude,
                          double past_amplitude) const {
  for_each_perturbed_unknown([&](const auto& unknown, const auto& base) {
    using K = KernelsFor<LevelKernels, decltype(unknown)>;
    using A = typename K::ApplyPerturbation;
    const decltype(base.imbalance) none;
    for_each(K::apply_perturbation(), grid_.cell_count(), reads(&A::volume, grid_.cells.volume),
             reads(&A::base, base.state),
             reads(&A::base_imbalance, cancels_base_imbalance_ ? base.imbalance : none),
             reads(&A::vector, get_part(perturbation, unknown, grid_.cell_count())),
             writes(&A::state, unknown.state), writes(&A::forcing, unknown.forcing),
             sets(&A::state_amplitude, state_amplitude), sets(&A::past_amplitude, past_amplitude),
             sets(&A::rate, equations_.inertia().rate), sets(&A::is_scalar, unknown.is_scalar));
  });
}

double PerturbedFlow::extract(const Perturbation& change, const Perturbation* residual) const {
  double sum_of_squares = 0;
  for_each_perturbed_unknown([&](const auto& unknown, const auto& base) {
    using K = KernelsFor<LevelKernels, decltype(unknown)>;
    using A = typename K::ExtractPerturbation;
    const auto change_part = get_part(change, unknown, grid_.cell_count());
    const auto residual_part = residual != nullptr
                                   ? get_part(*residual, unknown, grid_.cell_count())
                                   : std::decay_t<decltype(change_part)>();
    sum_of_squares += for_each(
        K::extract_perturbation(), grid_.cell_count(), reads(&A::volume, grid_.cells.volume),
        reads(&A::base, base.state), reads(&A::state, unknown.state),
        reads(&A::imbalance, unknown.imbalance), writes(&A::vector, change_part),
        writes(&A::residual, residual_part), sets(&A::is_scalar, unknown.is_scalar))[0];
  });
  return sum_of_squares;
}

void PerturbedFlow::set_state(const Perturbation& perturbation, double amplitude) const {
  apply(perturbation, amplitude, 0);
}

Perturbation PerturbedFlow::get_change() const {
  Perturbation change = make_zero_perturbation();
  extract(change, nullptr);
  return change;
}

void PerturbedFlow::set_rate(double rate) {
  level_.set_inertia({rate, 0});
  cancels_base_imbalance_ = false;
  apply(make_zero_perturbation(), 0, 0);
}

void PerturbedFlow::linearise(double rate) {
  set_rate(rate);
  equations_.evaluate(false);
  for_each_perturbed_unknown([&](const auto& unknown, auto& base) {
    copy_cells(grid_.cell_count(), unknown.imbalance, base.imbalance);
  });
  cancels_base_imbalance_ = true;
}

PerturbedFlow::LinearStep PerturbedFlow::take_linear_step(const Perturbation& start,
                                                          const Level::Cycle& cycle,
                                                          int cycle_count) {
  const double amplitude = linear_amplitude_;
  apply(start, 0, amplitude);
  for (int i = 0; i < cycle_count; ++i) {
    level_.evaluate_for(cycle);
    level_.improve(cycle);
  }
  equations_.evaluate(false);

  LinearStep step{make_zero_perturbation(), make_zero_perturbation()};
  std::array<double, 3> sums{extract(step.end, &step.start), 1.0 * grid_.cell_count()};
  const Index size = start.numbers.size();
  sums[2] = combine(size, step.end.numbers, 1 / amplitude, {});
  combine(size, step.start.numbers, 1 / (amplitude * equations_.inertia().rate),
          {{1, &start.numbers}});
  // A perturbation that gathers in small cells needs a smaller amplitude.
  grid_.ranks().sum(sums.data(), count_of(sums));
  const double change_per_norm = std::sqrt(sums[0] / (sums[1] * sums[2])) / amplitude;
  if (change_per_norm > 0) linear_amplitude_ = target_change_ / change_per_norm;
  return step;
}

void PerturbedFlow::begin_nonlinear_step(double rate) {
  save_base_state();
  set_rate(rate);
}

}  // namespace taiflow
