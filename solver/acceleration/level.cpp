#include "solver/acceleration/level.hpp"

#include <tuple>
#include <utility>

#include "generated/solver/kernels/levels.hpp"

namespace taiflow {
namespace {

using Single = LevelKernels<float>;
using Ends = Single::VisitEnds;

constexpr int starting_cycles = 2;
constexpr int iterations_from_rest = 20;
/// A solve in single precision reaches four digits safely, and the second refines the first.
constexpr int hydrostatic_pass_count = 2;

std::vector<Coarsening> coarsen_mesh(const Domain& domain) {
  std::vector<float> areas;
  areas.reserve(domain.mesh->face_area.size());
  for (const Point& area : domain.mesh->face_area) areas.push_back(static_cast<float>(norm(area)));
  return coarsen_fully(*domain.mesh->graph, std::move(areas), domain.dimension());
}

Vectors offsets_in_aggregates(const Mesh& fine, const Mesh& coarse, const Coarsening& coarsening,
                              const Units& units) {
  Vectors offsets(fine.cells());
  for (Index cell = 0; cell < fine.cells(); ++cell) {
    const Point offset = fine.cell_centre[cell] - coarse.cell_centre[coarsening.node[cell]];
    set_vector(offsets, cell, offset / units.length);
  }
  return offsets;
}

/// The first coarse level is of second order if the finest is, or it would damp the waves that it
/// should correct. Beyond it, stability counts for more.
FlowSettings for_coarse_level(FlowSettings settings, std::size_t number) {
  const bool second_order = number == 0 && settings.convection != Convection::upwind;
  settings.convection = second_order ? Convection::linear_upwind : Convection::upwind;
  return settings;
}

std::array<Quads<float>, 4> gradients_of(const Fields<float>& flow) {
  return {flow.velocity_gradient[0].from(0), flow.velocity_gradient[1].from(0),
          flow.velocity_gradient[2].from(0), flow.pressure_gradient.from(0)};
}

std::array<Quads<float>, 1> gradients_of(const ScalarFields<float>& scalar) {
  return {scalar.gradient.from(0)};
}

/// And finds its gradients.
void turn_origin_into_correction(const Equations& coarse) {
  const Booking booking = coarse.grid().pattern->book(Work::iteration, 0);
  coarse.complete_state();
  const auto end = [&](const auto& from) {
    for_each(Single::end_visit(), coarse.grid().field_size(), reads(&Ends::state, from.state),
             updates(&Ends::origin, from.origin), sets(&Ends::is_scalar, from.is_scalar));
  };
  for_each_unknown(end, coarse.single_fields());
  coarse.compute_gradients_of_origins();
}

}  // namespace

std::unique_ptr<Level> Level::build(const Domain& domain, const FlowExtent& flow,
                                    const FlowSettings& settings) {
  const bool nonlinear = settings.acceleration == Acceleration::multigrid;
  const bool linear = settings.pressure.preconditioner.kind == PreconditionerKind::multigrid;
  const std::vector<Coarsening> coarsenings =
      nonlinear || linear ? coarsen_mesh(domain) : std::vector<Coarsening>{};
  // The finest graph's links take much memory, and once its grid is built no loop needs them.
  const auto graph = std::make_shared<Graph>(*domain.mesh->graph);
  const std::shared_ptr<Pattern> finest_pattern = make_pattern(graph, coarsenings);
  auto finest =
      std::make_unique<Level>(make_grid(domain, flow.units, finest_pattern), flow, settings);
  graph->links = std::vector<Link>();
  finest_pattern->link_loop.place = std::vector<Index>();
  if (!nonlinear) return finest;

  Level* fine = finest.get();
  Domain fine_domain = domain;
  const double finest_cells = domain.mesh->ranks().sum(1.0 * domain.mesh->cells());
  std::vector<Mesh> meshes(coarsenings.size());
  for (std::size_t l = 0; l < coarsenings.size(); ++l) {
    const Graph& aggregates = *coarsenings[l].coarse;
    const double cells = aggregates.ranks().sum(1.0 * aggregates.nodes);
    if (cells < fewest_cells) break;
    Domain coarse = coarser_domain(fine_domain, coarsenings[l], meshes[l]);
    fine->offsets_ =
        offsets_in_aggregates(*fine_domain.mesh, meshes[l], coarsenings[l], flow.units);
    const auto& pattern = fine->equations_.grid().pattern->coarser->pattern;
    fine->coarser_ = std::make_unique<Level>(make_grid(coarse, flow.units, pattern), flow,
                                             for_coarse_level(settings, l));
    fine = fine->coarser_.get();
    fine->depth_ = depth_of(cells, finest_cells);
    fine_domain = std::move(coarse);
  }
  return finest;
}

Level::Level(Grid grid, const FlowExtent& flow, const FlowSettings& settings)
    : equations_(std::move(grid), flow, settings.convection),
      simple_(std::in_place, equations_, settings) {}

void Level::set_inertia(const Inertia& inertia) {
  equations_.set_inertia(inertia);
  if (coarser_) coarser_->set_inertia(inertia);
}

void Level::freeze_scalars(const std::vector<bool>& is_frozen) {
  equations_.freeze_scalars(is_frozen);
  if (coarser_) coarser_->freeze_scalars(is_frozen);
}

void Level::forget() {
  simple_->forget();
  if (coarser_) coarser_->forget();
}

void Level::start(const Cycle& cycle, const std::function<void()>& set_initial_values) {
  equations_.bring_to_rest();
  forget();
  if (set_initial_values) set_initial_values();
  const FlowExtent& flow = equations_.flow();
  const Grid& grid = equations_.grid();
  if (!grid.is_coarse && (grid.forces.centre.size() > 0 || (flow.in_time && !flow.closed))) {
    for (int pass = 0; pass < hydrostatic_pass_count; ++pass) {
      equations_.evaluate();
      simple_->bear_forces();
    }
    if (set_initial_values) set_initial_values();  // They may include the pressure.
  }
  if (cycle.coarse_visits == 0) return;
  // Pressures drive quite another flow through a coarse grid, whose walls hold it back too little.
  const bool from_coarse = cycle.starts_from_coarse && !flow.pressure_driven && !set_initial_values;
  if (coarser_ && from_coarse) {
    coarser_->start(cycle);
    for (int i = 0; i < starting_cycles; ++i) {
      coarser_->equations_.evaluate();
      coarser_->improve(cycle);
    }
    for_each_unknown([](const auto& unknown) { unknown.origin.clear(); },
                     coarser_->equations_.single_fields());
    prolong_from(coarser_->equations_, 1);
  }
  Effort only_velocity = cycle.effort;
  only_velocity.moves_pressure = false;
  iterate(only_velocity, 1);
  iterate(from_coarse && !grid.is_coarse ? effort_in(cycle) : cycle.effort,
          from_coarse ? 1 : iterations_from_rest);
}

void Level::iterate(const Effort& effort, int times) {
  const Booking booking = equations_.grid().pattern->book(Work::iteration, times);
  for (int i = 0; i < times; ++i) {
    equations_.evaluate();
    static_cast<void>(simple_->iterate(effort));
  }
}

Effort Level::effort_in(const Cycle& cycle) const {
  Effort effort = cycle.effort;
  // Nothing below the coarsest level takes a scalar's longest waves, which diffuse five times more
  // slowly than the velocity's. Relaxed sweeps would leave most of them.
  if (equations_.grid().is_coarse && !coarser_) effort.is_thorough = true;
  if (!uses_coarser(cycle)) return effort;
  if (equations_.inertia().rate == 0) effort.overshoot = cycle.overshoot;
  if (equations_.grid().is_coarse && effort.insists) {
    int levels = 2;
    const Level* last = coarser_.get();
    for (; last != nullptr && last->depth_ == Depth::shallow; last = last->coarser()) ++levels;
    if (last != nullptr) effort.pressure_levels = levels;
  }
  return effort;
}

void Level::evaluate_for(const Cycle& cycle) const {
  equations_.evaluate(equations_.grid().is_coarse || !uses_coarser(cycle));
}

int Level::improve(const Cycle& cycle, double gain) {
  const bool is_finest = !equations_.grid().is_coarse;
  const bool corrects = uses_coarser(cycle);
  // The imbalance of the finest level is smooth from the last cycle, so it is corrected at once.
  const Visit visit = is_finest ? Visit{0, cycle.iterations} : visit_at(depth_, !corrects);
  // Scalars take turns with momentum in one matrix, and a coarse flow changes too fast to keep any.
  const bool shares_matrices =
      cycle.shares_matrices && is_finest && corrects && equations_.grid().scalars.empty();
  Effort effort = effort_in(cycle);
  const Booking booking = equations_.grid().pattern->book(Work::iteration, visit.iterations());
  int pressure_iterations = 0;
  for (int i = 0; i < visit.iterations(); ++i) {
    const bool corrects_now = corrects && i == visit.before;
    effort.keeps_matrices = shares_matrices && i > 0;
    if (i > 0) equations_.evaluate(!effort.keeps_matrices && !corrects_now);
    if (corrects_now) correct_from_coarser(cycle, gain);
    pressure_iterations += simple_->iterate(effort).iterations;
  }
  return pressure_iterations;
}

void Level::correct_from_coarser(const Cycle& cycle, double gain) {
  Level& coarse = *coarser_;
  restrict_to(coarse.equations_, gain);
  // Without a second visit to make up for it, a correction cannot afford to be damped as well.
  const bool spares_visits = coarse.depth_ != Depth::shallow && cycle.coarse_visits > 1;
  for (int visit = 0; visit < (spares_visits ? 1 : cycle.coarse_visits); ++visit) {
    const Booking booking = coarse.equations_.grid().pattern->book(Work::iteration, 0);
    if (visit > 0) coarse.equations_.evaluate();
    coarse.improve(cycle);
  }
  prolong_from(coarse.equations_, (spares_visits ? 1 : cycle.trust) / gain);
  equations_.evaluate();
}

void Level::restrict_to(const Equations& coarse, double gain) const {
  const Grid& grid = equations_.grid();
  const auto restrict_unknown = [&](const auto& from, const auto& to) {
    using K = KernelsFor<LevelKernels, decltype(from)>;
    using A = typename K::Restriction;
    for_each(K::restrict_flow(), grid.pattern->coarser->members,
             gathers(&A::volume, grid.cells.volume), gathers(&A::state, from.state),
             gathers(&A::imbalance, from.imbalance), writes(&A::coarse_state, to.state),
             writes(&A::coarse_imbalance, to.forcing), sets(&A::gain, gain),
             sets(&A::is_scalar, from.is_scalar));
    grid.pattern->coarser->funnel.collect(to.state, to.forcing);
  };
  equations_.with_fields([&](const auto& fields) {
    for_each_unknown(restrict_unknown, fields, coarse.single_fields());
  });

  const Booking booking = coarse.grid().pattern->book(Work::iteration, 0);
  coarse.evaluate();
  const auto begin = [&](const auto& to) {
    for_each(Single::begin_visit(), coarse.grid().field_size(), reads(&Ends::state, to.state),
             writes(&Ends::origin, to.origin), updates(&Ends::imbalance, to.imbalance),
             updates(&Ends::forcing, to.forcing), sets(&Ends::is_scalar, to.is_scalar));
  };
  for_each_unknown(begin, coarse.single_fields());
}

void Level::prolong_from(const Equations& coarse, double factor) const {
  turn_origin_into_correction(coarse);
  const auto prolong = [&](const auto& to, const auto& from) {
    using K = KernelsFor<LevelKernels, decltype(to)>;
    using A = typename K::Prolongation;
    const auto gradients = gradients_of(from);
    const Pattern::Coarser& coarser = *equations_.grid().pattern->coarser;
    std::apply([&](const auto&... each) { coarser.funnel.hand_back(from.origin, each...); },
               gradients);
    for_each(K::prolong_correction(), coarser.aggregate, reads(&A::offset, offsets_),
             gathers(&A::correction, from.origin),
             bind_each(Access::gather, &A::gradient, gradients, gradients.size()),
             updates(&A::state, to.state), sets(&A::factor, factor),
             sets(&A::is_scalar, to.is_scalar));
  };
  equations_.with_fields(
      [&](const auto& fields) { for_each_unknown(prolong, fields, coarse.single_fields()); });
}

}  // namespace taiflow
