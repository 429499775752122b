// Runs small problems that between them call every kernel, each call on both the MPE and the CPEs.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "generated/solver/kernels/levels.hpp"
#include "linalg/linear_solver.hpp"
#include "linalg/many_vectors.hpp"
#include "manycore/indexed/index_map.hpp"
#include "manycore/loops/kernel.hpp"
#include "mesh/generate/generate.hpp"
#include "mesh/load.hpp"
#include "mesh/periodic/join.hpp"
#include "solver/discretisation/grid.hpp"
#include "solver/flow/transient_flow.hpp"
#include "tools/bench/benchmarks.hpp"
#include "tools/bench/on_cpes.hpp"

namespace taiflow {
namespace {

/// Single precision rounds differently on the CPEs, and a residual magnifies that.
constexpr double greatest_rounding = 1e-3;

cpe::Options comparing(cpe::Overlap overlap) {
  cpe::Options options = cpe::options;
  options.compares_with_mpe = true;
  options.overlap = overlap;
  return options;
}

/// A first step builds every matrix. The host then goes on until the flow is in double precision.
void step_in_both_precisions(Flow& flow) {
  constexpr int most_steps = 1000;
  on_cpes([&] { flow.advance(); }, comparing(cpe::Overlap::always));
  for (int step = 0; step < most_steps && flow.advance().in_single;) ++step;
  on_cpes([&] { flow.advance(); }, comparing(cpe::Overlap::where_it_pays));
}

FlowSettings endless() {
  FlowSettings settings;
  settings.tolerance = 0;
  return settings;
}

Mesh short_duct(const Communicator& ranks, const Duct& duct) {
  Meshing meshing;
  meshing.cells = static_cast<Index>(4 * std::cbrt(ranks.size()));
  ElementMesh elements;
  if (ranks.is_root()) elements = make_duct(meshing, duct);
  return distribute(std::move(elements), ranks).mesh;
}

Index patch_of(const Mesh& mesh, const char* name) {
  const std::vector<std::string>& names = mesh.patch_names;
  return static_cast<Index>(std::find(names.begin(), names.end(), name) - names.begin());
}

/// Open ends, with a difference in pressure.
void run_open_duct(const Communicator& ranks) {
  Duct duct;
  duct.length = 2;
  const Mesh mesh = short_duct(ranks, duct);
  FlowProblem problem;
  problem.viscosity = 0.1;
  problem.kinds.assign(mesh.patch_names.size(), BoundaryKind::outlet);
  problem.kinds[patch_of(mesh, "walls")] = BoundaryKind::wall;
  for (const BoundaryFace& face : mesh.boundary)
    problem.values.emplace_back().pressure = -face.centre.x;
  SteadyFlow flow(mesh, problem, endless());
  on_cpes([&] { flow.advance(); }, comparing(cpe::Overlap::always));
}

/// A wedge between symmetry planes, whose other sides are an opening with a difference in pressure.
void run_open_wedge(const Communicator& ranks) {
  Duct duct;
  duct.bend_angle = 5;
  duct.length = duct.bend_radius * duct.bend_angle * M_PI / 180;
  const Mesh mesh = short_duct(ranks, duct);
  FlowProblem problem;
  problem.viscosity = 0.1;
  problem.kinds.assign(mesh.patch_names.size(), BoundaryKind::symmetry);
  problem.kinds[patch_of(mesh, "walls")] = BoundaryKind::outlet;
  problem.openings.resize(1);
  for (const BoundaryFace& face : mesh.boundary) {
    problem.values.push_back({{}, 0, face.centre.z, 0.5});
    problem.opening_faces.push_back(
        problem.kinds[face.patch] == BoundaryKind::outlet ? OpeningFace{0, {1}} : OpeningFace{});
  }
  SteadyFlow flow(mesh, problem, endless());
  on_cpes([&] { flow.advance(); }, comparing(cpe::Overlap::always));
}

/// Heat, buoyancy and periodic ends. A bent duct is steady, and turns its images; a straight one is
/// driven at a flow rate, in time.
void run_periodic_duct(const Communicator& ranks, bool is_bent) {
  Duct duct;
  duct.length = 2;
  duct.bend_angle = is_bent ? 30 : 0;
  Mesh mesh = short_duct(ranks, duct);
  join_periodic(mesh, {{patch_of(mesh, "inlet"), patch_of(mesh, "outlet"), {}}});

  FlowProblem problem;
  problem.viscosity = 0.1;
  problem.kinds.assign(mesh.patch_names.size(), BoundaryKind::periodic);
  problem.kinds[patch_of(mesh, "walls")] = BoundaryKind::wall;
  problem.values.resize(mesh.boundary.size());
  Scalar& heat = problem.scalars.emplace_back(Scalar{"temperature", 0.1, 1, {}, {}});
  for (const BoundaryFace& face : mesh.boundary)
    heat.conditions.push_back({face.centre.y, HUGE_VAL, 0});
  problem.buoyancy = Buoyancy{{0, 0, 1}, 0};
  if (!is_bent) problem.drive = Drive{{duct.length, 0, 0}, 0, 1.0};

  TimeSettings time;
  time.end = 1e6;
  std::unique_ptr<Flow> flow;
  const auto set_up = [&] {
    if (is_bent) {
      flow = std::make_unique<SteadyFlow>(mesh, problem, endless());
    } else {
      flow = std::make_unique<TransientFlow>(mesh, problem, ProblemInTime(), endless(), time);
    }
  };
  on_cpes(set_up, comparing(cpe::Overlap::always));
  step_in_both_precisions(*flow);
}

/// Heat that is switched on once the steps are as long as its diffusion time, so that one is
/// rejected.
void run_rejected_step(const Communicator& ranks) {
  Duct duct;
  duct.length = 2;
  const Mesh mesh = short_duct(ranks, duct);
  FlowProblem problem;
  problem.viscosity = 0.1;
  problem.kinds.assign(mesh.patch_names.size(), BoundaryKind::wall);
  problem.values.resize(mesh.boundary.size());
  problem.scalars.push_back(
      {"temperature", 10, 1, std::vector<ScalarCondition>(mesh.boundary.size()), {}});
  double heat_flux = 0;
  const auto set_heat_flux = [&](double /*time*/, FlowProblem& updated) {
    for (ScalarCondition& wall : updated.scalars.front().conditions) wall.flux = heat_flux;
  };
  TimeSettings time;
  time.end = 10;
  TransientFlow flow(mesh, problem, set_heat_flux, {}, time);
  while (flow.time() < 1) flow.advance();
  heat_flux = 1;
  on_cpes([&] { flow.advance(); }, comparing(cpe::Overlap::always));
}

template <class Real>
void run_vectors(Index count) {
  std::vector<Index> index(count);
  const Array<Real> x(count), y(count);
  for (Index i = 0; i < count; ++i) {
    index[i] = static_cast<Index>(37L * i % count);
    x[i] = static_cast<Real>(std::sin(i));
  }
  const IndexMap map(index);
  map.gather(x, y);
  map.scatter_add(y, x);
  combine(count, y, 0.5, {{2, &x}});
  dots(count, x, {&x, &y});
}

/// The kernels of the stability analysis, which no flow here converges far enough to reach.
template <class Real>
void run_perturbation(Index count) {
  using K = LevelKernels<Real>;
  using A = typename K::ApplyPerturbation;
  using E = typename K::ExtractPerturbation;
  const Array<float> volume(count);
  const Quads<float> vector(count), residual(count);
  const Quads<Real> base(count), state(count), forcing(count);
  for (Index i = 0; i < count; ++i) {
    volume[i] = static_cast<float>(2 + std::cos(i));
    set_vector(base, i, {std::sin(i), 1, std::cos(i)});
    set_vector(vector, i, {1, std::sin(i), 2});
  }
  for_each(K::apply_perturbation(), count, reads(&A::volume, volume), reads(&A::base, base),
           reads(&A::vector, vector), writes(&A::state, state), writes(&A::forcing, forcing),
           sets(&A::state_amplitude, 1), sets(&A::past_amplitude, 2), sets(&A::rate, 3));
  for_each(K::extract_perturbation(), count, reads(&E::volume, volume), reads(&E::base, base),
           reads(&E::state, state), reads(&E::imbalance, forcing), writes(&E::vector, vector),
           writes(&E::residual, residual));
}

/// A few steps on a chain of so many rows a rank.
void solve_chain(const Communicator& ranks, Index rows, SolverSettings settings) {
  Entries entries;
  entries.own_rows = rows;
  std::vector<double> b;
  for (GlobalId row = GlobalId{rows} * ranks.rank(); count_of(b) < rows; ++row) {
    b.push_back(std::sin(row));
    entries.add(row, row, 2.01);
    if (row > 0) entries.add(row, row - 1, -1);
    if (row + 1 < GlobalId{rows} * ranks.size()) entries.add(row, row + 1, -1);
  }
  SparseMatrix matrix(ranks, entries);
  settings.stop = {1e-3, 2};
  std::vector<double> x;
  static_cast<void>(LinearSolver(matrix, settings).solve(b, x));
}

/// Each method and each preconditioner that the library has.
void run_linear_algebra(const Communicator& ranks) {
  constexpr Index few_rows = 200;
  constexpr Index rows_for_single_precision = 10'000;
  run_vectors<float>(few_rows);
  run_vectors<double>(few_rows);
  run_perturbation<float>(few_rows);
  run_perturbation<double>(few_rows);
  solve_chain(ranks, rows_for_single_precision, {});
  SolverSettings settings;
  for (const auto& named : preconditioner_names()) {
    settings.preconditioner = named.second;
    solve_chain(ranks, few_rows, settings);
  }
  settings.preconditioner = PreconditionerKind::neumann;
  for (const auto& named : method_names()) {
    settings.method = named.second;
    solve_chain(ranks, few_rows, settings);
  }
}

/// The CPEs' results repeat exactly, so any difference is an array that one side saw too soon.
bool launching_changes_nothing(const BenchCavity& cavity) {
  const auto step_by = [&](cpe::Launching launching) {
    cpe::Options options = cpe::options;
    options.launching = launching;
    const auto flow = cavity.flow({});
    FlowProgress progress = flow->advance();
    on_cpes([&] { progress = flow->advance(); }, options);
    return std::make_pair(progress.kinetic_energy, progress.residuals.continuity);
  };
  return step_by(cpe::options.launching) == step_by(cpe::Launching::spawned);
}

}  // namespace

Json self_test(const std::function<void()>& own_work, const Communicator& ranks) {
  Meshing meshing;
  meshing.shape = Shape::tetrahedron;
  meshing.cells = static_cast<Index>(7 * std::cbrt(ranks.size()));
  const BenchCavity cavity(meshing, ranks);
  const bool repeats = !ranks.any(!launching_changes_nothing(cavity));

  reset_kernel_profiles();
  on_cpes(own_work, comparing(cpe::options.overlap));
  step_in_both_precisions(*cavity.flow(endless()));
  run_open_duct(ranks);
  run_open_wedge(ranks);
  run_rejected_step(ranks);
  for (const bool is_bent : {false, true}) run_periodic_duct(ranks, is_bent);
  on_cpes([&] { run_linear_algebra(ranks); }, comparing(cpe::options.overlap));

  Json figures = {{"differences", Json::object()}};
  for (const char* list : {"failed", "in_single", "in_double", "oversized", "not_reached"})
    figures[list] = Json::array();
  bool overlapped = false;
  for (const std::string& name : kernel_names()) {
    const CpeTraffic& traffic = profile_of(name.c_str()).cpe;
    const auto list_if = [&](const char* list, bool on_this_rank) {
      const bool on_any = ranks.any(on_this_rank);
      if (on_any) figures[list].push_back(name);
      return on_any;
    };
    const bool in_single = list_if("in_single", traffic.compared_in_single > 0);
    const bool in_double = list_if("in_double", traffic.compared_in_double > 0);
    list_if("failed", traffic.worst_difference > greatest_rounding);
    list_if("oversized", traffic.oversized_calls > 0);
    if (!list_if("not_reached", !in_single && !in_double))
      figures["differences"][name] = ranks.max(traffic.worst_difference);
    overlapped |= traffic.overlapped_calls > 0;
  }
  figures.update({{"overlaps_halos", ranks.any(overlapped)},
                  {"launching_changes_nothing", repeats},
                  {"passed", repeats && figures["failed"].empty()}});
  return figures;
}

std::string self_test_text(const Json& figures) {
  const auto line = [&](const char* list, const char* format) {
    const auto names = figures.at(list).get<std::vector<std::string>>();
    return names.empty() ? "" : fmt::format(fmt::runtime(format), fmt::join(names, ", "));
  };
  return fmt::format(
             "Self-test: {}. It compared {} kernels with the MPE: {} in single precision, {} in "
             "double.\n",
             figures.at("passed") ? "passed" : "FAILED", figures.at("differences").size(),
             figures.at("in_single").size(), figures.at("in_double").size()) +
         line("failed", "  Over 1000 ppm off: {}. Send each back with --on-mpe NAME.\n") +
         (figures.at("launching_changes_nothing")
              ? ""
              : "  The CPEs' mailbox changes the results. Use --launch spawned.\n") +
         line("oversized", "  Left to the MPE, since one slice outgrows the LDM: {}.\n") +
         line("not_reached", "  Not reached: {}.\n") +
         (figures.at("overlaps_halos") ? "" : "  Not reached: the overlap of halo exchanges.\n");
}

}  // namespace taiflow
