#include "solver/acceleration/stability.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <random>
#include <tuple>
#include <utility>

#include "solver/acceleration/tactics.hpp"

namespace taiflow {
namespace {

// The choice of level. A search costs about 100 iterations on its level, and a whole run about 50.
/// A level with fewer cells along each axis misses a vortex street, unless diffusion resolves it.
constexpr double min_search_cells_across_2d = 26;
constexpr double min_search_cells_across_3d = 12;
/// A level with up to this fraction of the mesh's cells is cheap enough, whatever its size.
constexpr double cheap_cell_fraction = 1.0 / 40;
/// A mode that decays, but too slowly for its level to tell, is followed to levels of up to this
/// many cells or this fraction of the mesh's. Beyond them, the trend of its growth rate decides.
constexpr double max_doubtful_cell_count = 5000;
constexpr double max_doubtful_cell_fraction = 1.0 / 10;

/// The search's steps, from fast oscillations to stationary modes.
struct SearchStage {
  double rate;  ///< Over the level's convective rate.
  int step_count;
  int cycle_count;  ///< In each step. A cheap level takes one more.
};
constexpr std::array<SearchStage, 3> search_stages{{{0.4, 12, 1}, {0.1, 4, 2}, {0.025, 4, 2}}};
/// Without multigrid, the search's rates are those of a level with this many cells along each axis.
constexpr double max_search_cells_across = 64;

/// Refinement estimates the eigenvalue after each round of steps. It restarts the Arnoldi method to
/// bound the memory, each time with one more cycle a step.
constexpr int steps_per_round = 8;
constexpr int rounds_per_restart = 2;
constexpr int min_refinement_cycles = 2;
constexpr int max_coarse_rounds = 2;
constexpr int max_fine_rounds = 8;
/// How many Ritz values are looked at.
constexpr std::size_t candidate_count = 6;
/// A Ritz value whose residual is above this fraction of its scale is an artefact of transient
/// growth.
constexpr double max_relative_residual = 0.4;
/// An oscillation whose decay rate is below this fraction of its frequency is too suspect to
/// discard for that, unless its residual exceeds the eigenvalue itself.
constexpr double max_suspect_damping_ratio = 0.08;
/// A mode's frequency may move by this fraction of its scale from one estimate to the next.
constexpr double max_frequency_change = 0.4;
/// Where viscosity rules, a residual is short waves that decay up to this many times faster than
/// the mode's scale.
constexpr double max_stiff_scales = 16;
/// An unstable mode has converged when its error is below this fraction of its growth rate.
constexpr double max_relative_error = 0.25;

/// Convection on a coarse level damps a wave by up to this times its frequency squared, over the
/// level's convective rate.
constexpr double numerical_damping = 0.4;
/// A stationary mode is doubtful if it decays more slowly than diffusion alone allows: in a pipe at
/// 23 times the viscosity, and between two walls at pi squared times the diffusivity of heat.
constexpr double doubtful_viscous_decay = 20;
constexpr double doubtful_thermal_decay = 8;
/// With a flow through the domain, it is also doubtful below this fraction of speed over length.
/// That is about the error of a coarse level for the asymmetric mode of a sudden expansion.
constexpr double doubtful_convective_decay = 0.15;
/// A growth rate below this fraction of that margin is neutral, as that of rolls that can slide
/// along a periodic layer.
constexpr double neutral_fraction = 0.02;

/// Means over the cells of a level, in the flow's units.
struct LevelRates {
  double cell_count = 0;
  double convective = 0;  ///< Speed over cell length, plus the buoyancy frequency.
  double viscous = 0;     ///< Viscosity over cell length squared.
};

/// Of equations that have been evaluated on `ranks`, or on some of them.
LevelRates measure_rates(const Equations& equations, const Communicator& ranks) {
  const Grid& grid = equations.grid();
  const Stencil& neighbours = grid.cells.neighbours;
  std::array<double, 3> sums{1.0 * grid.cell_count()};
  equations.with_fields([&](const auto& fields) {
    for (Index cell = 0; cell < grid.cell_count(); ++cell) {
      const Point velocity = vector_at(fields.state, cell);
      for (int k = 0; k < neighbours.width(cell); ++k) {
        const Index entry = neighbours.entry(cell, k);
        if (grid.periodic.leads_away.size() > 0 && grid.periodic.leads_away[entry] == 0) continue;
        sums[1] += std::abs(dot(vector_at(grid.cells.gradient_weight, entry), velocity)) / 2;
      }
      if (equations.flow().buoyancy) sums[1] += equations.buoyancy_frequency()[cell];
      sums[2] += 1 / grid.cells.stiffness[cell];
    }
  });
  ranks.sum(sums.data(), count_of(sums));
  const int faces_per_cell = norm(equations.flow().plane_normal) > 0 ? 4 : 6;
  return {sums[0], sums[1] / sums[0],
          equations.flow().viscosity * sums[0] / (faces_per_cell * sums[2])};
}

/// Uniform random velocities within the flow's plane, with a norm of 1.
Perturbation make_noise(const PerturbedFlow& flow) {
  const Grid& grid = flow.get_equations().grid();
  const Point normal = flow.get_equations().flow().plane_normal;
  std::mt19937 generator(grid.ranks().rank());  // A fixed seed, so that runs repeat.
  const auto draw = [&] { return 2.0 * generator() / std::mt19937::max() - 1; };
  Perturbation noise = flow.make_zero_perturbation();
  for (Index cell = 0; cell < grid.cell_count(); ++cell) {
    const Point velocity{draw(), draw(), draw()};
    set_vector(noise.records, cell, velocity - dot(velocity, normal) * normal);
  }
  flow.normalise(noise);
  return noise;
}

/// Omits Ritz values that grow faster than shear or buoyancy could drive. They come from steps that
/// are nearly parallel.
std::vector<RationalArnoldi::RitzPair> compute_plausible_pairs(const RationalArnoldi& arnoldi,
                                                               const LevelRates& rates) {
  constexpr double max_growth_over_convective_rate = 4;
  std::vector<RationalArnoldi::RitzPair> pairs = arnoldi.compute_ritz_pairs(candidate_count);
  const auto is_plausible = [&](const RationalArnoldi::RitzPair& pair) {
    return pair.value.growth_rate < max_growth_over_convective_rate * rates.convective;
  };
  pairs.erase(pairs.begin(), std::find_if(pairs.begin(), pairs.end(), is_plausible));
  return pairs;
}

/// In rising order of concern.
enum class Finding { stable, failed, doubtful, unstable };

/// What a level tells the next finer one.
struct LevelResult {
  Finding finding = Finding::stable;
  RitzValue eigenvalue;

  bool is_suspect() const { return finding >= Finding::doubtful; }
};

bool is_worse(const LevelResult& a, const LevelResult& b) {
  return std::tie(a.finding, a.eigenvalue.growth_rate) >
         std::tie(b.finding, b.eigenvalue.growth_rate);
}

struct Candidate {
  RitzValue eigenvalue;
  Perturbation shape;
};

class StabilityAnalysis {
 public:
  StabilityAnalysis(Level& finest, const FlowSettings& settings);

  /// If the result is doubtful or unstable, a coarse level's state is left displaced by the mode.
  LevelResult examine_level(Level& level);
  Perturbation take_shape() { return std::move(shape_); }

 private:
  bool is_fit_for_search(const LevelRates& rates) const;
  double get_cells_across(double cell_count) const {
    return std::pow(cell_count, 1.0 / dimension_);
  }
  double compute_margin(const RitzValue& value, const LevelRates& rates) const;
  double get_scale(const RitzValue& value) const;
  double estimate_error(const RitzValue& value, const LevelRates& rates) const;
  const RationalArnoldi::RitzPair& choose_pair(const std::vector<RationalArnoldi::RitzPair>& pairs,
                                               const RitzValue& last,
                                               const LevelRates& rates) const;
  bool is_cheap(double cell_count) const {
    return cell_count <= cheap_cell_fraction * mesh_cell_count_;
  }
  LevelResult search_modes(PerturbedFlow& flow, const LevelRates& rates);
  LevelResult refine_mode(PerturbedFlow& flow, const LevelRates& rates, Candidate& mode) const;
  LevelResult follow_mode(Level& level, PerturbedFlow& flow, const LevelRates& rates,
                          const RitzValue& coarse);
  std::optional<LevelResult> examine_coarser_level(Level& level, double cell_count);
  Finding judge_coarse_mode(const RitzValue& value, const LevelRates& rates) const;

  const FlowExtent& extent_;
  Convection convection_;
  Level::Cycle cycle_;
  int dimension_;
  double mesh_cell_count_;
  double stationary_margin_;
  Perturbation shape_;  // Of the mode that is being followed, on the level in hand.
};

StabilityAnalysis::StabilityAnalysis(Level& finest, const FlowSettings& settings)
    : extent_(finest.equations().flow()),
      convection_(settings.convection),
      cycle_(make_perturbation_cycle(settings)),
      dimension_(norm(extent_.plane_normal) > 0 ? 2 : 3),
      mesh_cell_count_(
          finest.equations().grid().ranks().sum(1.0 * finest.equations().grid().cell_count())),
      stationary_margin_(doubtful_viscous_decay * extent_.viscosity) {
  if (!extent_.closed) stationary_margin_ = std::max(stationary_margin_, doubtful_convective_decay);
  if (!extent_.buoyancy || !(extent_.diffusivities.front() > 0)) return;
  stationary_margin_ =
      std::min(stationary_margin_, doubtful_thermal_decay * extent_.diffusivities.front());
}

bool StabilityAnalysis::is_fit_for_search(const LevelRates& rates) const {
  const double min_cells_across =
      dimension_ == 2 ? min_search_cells_across_2d : min_search_cells_across_3d;
  return get_cells_across(rates.cell_count) >= min_cells_across || rates.convective < rates.viscous;
}

/// By how much a coarse level may underestimate the growth rate.
double StabilityAnalysis::compute_margin(const RitzValue& value, const LevelRates& rates) const {
  const double frequency = value.angular_frequency;
  return std::max(stationary_margin_,
                  numerical_damping * frequency * std::min(1.0, frequency / rates.convective));
}

/// The rate of the steps that best separates this eigenvalue. It is above the growth rate, as the
/// cycles would otherwise diverge.
double StabilityAnalysis::get_scale(const RitzValue& value) const {
  return std::max(
      {value.angular_frequency, 2 * std::abs(value.growth_rate), 2 * stationary_margin_});
}

LevelResult StabilityAnalysis::search_modes(PerturbedFlow& flow, const LevelRates& rates) {
  const double top_rate = rates.convective * std::min(1.0, max_search_cells_across /
                                                               get_cells_across(rates.cell_count));
  std::optional<RationalArnoldi> arnoldi;
  for (const SearchStage& stage : search_stages) {
    flow.linearise(std::max(stage.rate * top_rate, stationary_margin_));
    // The first step takes the divergence out of the noise.
    if (!arnoldi)
      arnoldi.emplace(flow,
                      flow.take_linear_step(make_noise(flow), cycle_, min_refinement_cycles).end);
    arnoldi->extend_basis(stage.step_count, cycle_,
                          stage.cycle_count + (is_cheap(rates.cell_count) ? 1 : 0));
  }
  const std::vector<RationalArnoldi::RitzPair> pairs = compute_plausible_pairs(*arnoldi, rates);
  if (pairs.empty()) return {Finding::failed, {}};
  // The most suspect stationary mode and the most suspect oscillation.
  std::array<std::optional<Candidate>, 2> candidates;
  for (const RationalArnoldi::RitzPair& pair : pairs) {
    const RitzValue& value = pair.value;
    const bool oscillates = value.angular_frequency > 0;
    // Slow modes converge last, so a stationary one is measured by the fastest rates.
    const double scale = oscillates ? value.get_magnitude() : top_rate + rates.viscous;
    std::optional<Candidate>& candidate = candidates.at(oscillates ? 1 : 0);
    const bool is_nearly_neutral =
        oscillates && value.growth_rate > -max_suspect_damping_ratio * value.angular_frequency;
    const double max_residual = (is_nearly_neutral ? 1 : max_relative_residual) * scale;
    if (candidate || !(value.residual < max_residual)) continue;
    if (judge_coarse_mode(value, rates) == Finding::stable) continue;
    candidate = Candidate{value, arnoldi->compute_ritz_vector(pair)};
  }
  arnoldi.reset();

  LevelResult worst;
  for (std::optional<Candidate>& candidate : candidates) {
    if (!candidate) continue;
    const LevelResult result = refine_mode(flow, rates, *candidate);
    if (!is_worse(result, worst)) continue;
    worst = result;
    shape_ = std::move(candidate->shape);
  }
  return worst;
}

/// About the error of a Ritz value: its residual squared, over the rate at which the residual
/// decays.
double StabilityAnalysis::estimate_error(const RitzValue& value, const LevelRates& rates) const {
  const double decay_rate =
      std::max(get_scale(value), std::min(rates.viscous, max_stiff_scales * get_scale(value)));
  return value.residual * value.residual / decay_rate;
}

/// Returns the pair that continues `last`. Its error counts against a pair, which keeps the mode
/// from giving way to an artefact.
const RationalArnoldi::RitzPair& StabilityAnalysis::choose_pair(
    const std::vector<RationalArnoldi::RitzPair>& pairs, const RitzValue& last,
    const LevelRates& rates) const {
  const auto get_rank = [&](const RationalArnoldi::RitzPair& pair) {
    const double frequency_change = std::abs(pair.value.angular_frequency - last.angular_frequency);
    return std::make_pair(frequency_change < max_frequency_change * get_scale(last),
                          pair.value.growth_rate - estimate_error(pair.value, rates));
  };
  return *std::max_element(pairs.begin(), pairs.end(),
                           [&](const auto& a, const auto& b) { return get_rank(a) < get_rank(b); });
}

LevelResult StabilityAnalysis::refine_mode(PerturbedFlow& flow, const LevelRates& rates,
                                           Candidate& mode) const {
  const bool is_coarse = flow.get_equations().grid().is_coarse;
  const double neutral_rate = neutral_fraction * stationary_margin_;
  RitzValue& estimate = mode.eigenvalue;
  std::optional<RationalArnoldi> arnoldi;
  double error = 0;
  for (int round = 0; round < (is_coarse ? max_coarse_rounds : max_fine_rounds); ++round) {
    flow.linearise(get_scale(estimate));
    if (round % rounds_per_restart == 0) arnoldi.emplace(flow, std::move(mode.shape));
    arnoldi->extend_basis(steps_per_round, cycle_,
                          min_refinement_cycles + round / rounds_per_restart);
    const std::vector<RationalArnoldi::RitzPair> pairs = compute_plausible_pairs(*arnoldi, rates);
    if (pairs.empty()) return {Finding::failed, {}};
    const RationalArnoldi::RitzPair& pair = choose_pair(pairs, estimate, rates);
    mode.shape = arnoldi->compute_ritz_vector(pair);
    const double last_growth_rate = std::exchange(estimate, pair.value).growth_rate;
    error = std::max(estimate_error(estimate, rates),
                     std::abs(estimate.growth_rate - last_growth_rate));
    const double margin = is_coarse ? compute_margin(estimate, rates) : 0;
    if (estimate.growth_rate + error + margin < neutral_rate) return {Finding::stable, estimate};
    const bool has_converged = is_coarse
                                   ? error < margin / 2
                                   : round > 0 && error < max_relative_error * estimate.growth_rate;
    if (has_converged) break;
  }
  if (is_coarse)
    return {estimate.growth_rate > 0 ? Finding::unstable : Finding::doubtful, estimate};
  const bool grows =
      estimate.growth_rate > neutral_rate && error < 2 * max_relative_error * estimate.growth_rate;
  return {grows ? Finding::unstable : Finding::stable, estimate};
}

Finding StabilityAnalysis::judge_coarse_mode(const RitzValue& value,
                                             const LevelRates& rates) const {
  if (value.growth_rate > 0) return Finding::unstable;
  return value.growth_rate + compute_margin(value, rates) > 0 ? Finding::doubtful : Finding::stable;
}

/// Returns nothing if the level itself must be searched.
std::optional<LevelResult> StabilityAnalysis::examine_coarser_level(Level& level,
                                                                    double cell_count) {
  if (level.coarser() == nullptr || is_cheap(cell_count)) return std::nullopt;
  const Communicator& ranks = level.equations().grid().ranks();
  level.restrict_state();
  const Equations& coarse = level.coarser()->equations();
  if (!is_fit_for_search(measure_rates(coarse, ranks))) return std::nullopt;
  // A rank may hold no part of the coarser level, but the root always does.
  const bool is_member = coarse.grid().ranks().any(coarse.grid().cell_count() > 0);
  std::vector<LevelResult> result{is_member ? examine_level(*level.coarser()) : LevelResult()};
  ranks.broadcast(result);
  if (result.front().finding == Finding::failed) return std::nullopt;
  return result.front();
}

/// Refines the mode by which the coarser level's state is displaced.
LevelResult StabilityAnalysis::follow_mode(Level& level, PerturbedFlow& flow,
                                           const LevelRates& rates, const RitzValue& coarse) {
  level.prolong_change();
  Candidate mode{coarse, flow.get_change()};
  LevelResult result = refine_mode(flow, rates, mode);
  shape_ = std::move(mode.shape);
  // The error of a second-order scheme falls fourfold a level, so a third of the last change
  // remains. All of it is allowed for, since these levels are far from that asymptote.
  const double extrapolated_rate = 2 * result.eigenvalue.growth_rate - coarse.growth_rate;
  if (result.finding == Finding::doubtful && extrapolated_rate > 0)
    result.finding = Finding::unstable;
  return result;
}

LevelResult StabilityAnalysis::examine_level(Level& level) {
  const Grid& grid = level.equations().grid();
  const double cell_count = grid.ranks().sum(1.0 * grid.cell_count());
  const bool is_affordable = cell_count <= std::max(max_doubtful_cell_count,
                                                    max_doubtful_cell_fraction * mesh_cell_count_);
  const std::optional<LevelResult> coarse = examine_coarser_level(level, cell_count);
  if (coarse && (coarse->finding == Finding::stable ||
                 (coarse->finding == Finding::doubtful && !is_affordable)))
    return {};

  const LevelRates rates = measure_rates(level.equations(), grid.ranks());
  // Fluid at rest can only lose the energy of a perturbation, unless it is stratified.
  if (!(rates.convective > 0)) return {};
  PerturbedFlow flow(level, convection_);
  LevelResult result;
  if (coarse) result = follow_mode(level, flow, rates, coarse->eigenvalue);
  // A mode that only the coarser level has may have hidden a real one.
  const bool is_refuted = coarse && coarse->finding == Finding::unstable && !result.is_suspect();
  if (!coarse || (is_refuted && (grid.is_coarse || is_affordable)))
    result = search_modes(flow, rates);
  if (result.is_suspect() && grid.is_coarse) {
    flow.set_state(shape_, flow.get_linear_amplitude());
  } else {
    flow.set_state(flow.make_zero_perturbation(), 0);
  }
  return result;
}

}  // namespace

StabilityResult analyse_stability(Level& finest, const FlowSettings& settings) {
  StabilityAnalysis analysis(finest, settings);
  const LevelResult result = analysis.examine_level(finest);
  if (result.finding != Finding::unstable) return {result.finding != Finding::failed, {}};
  return {true, UnstableMode{result.eigenvalue, analysis.take_shape()}};
}

}  // namespace taiflow
