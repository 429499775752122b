#include "tools/scale/projection.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "linalg/pattern.hpp"
#include "solver/acceleration/schedule.hpp"

namespace taiflow {
namespace {

constexpr int iteration = static_cast<int>(Work::iteration);
constexpr int linear_cycle = static_cast<int>(Work::linear_cycle);

/// What a cell's correction sends to a level on fewer ranks and gets back, for each kind of work:
/// seven records, or two numbers.
constexpr std::array<double, 2> moved_bytes_a_cell{7 * 16, 2 * 4};

/// Besides its iterations, a visit evaluates the equations once more and passes corrections on.
constexpr double iterations_a_visit_adds = 0.5;

double all_cells(const LevelFigures& level) {
  return level.cells.mean * level.ranks;
}

/// The share of the busiest part's sides that face other parts, were the parts cubes in a cube.
double inner_share(int ranks, int dimension) {
  const double across = std::pow(ranks, 1.0 / dimension);
  return std::clamp((across - 1) / 2, 1 - 1 / across, 1.0);
}

/// How often the solver works on each level of a mesh in a step, up to a factor.
class Schedule {
 public:
  /// The first `flow_levels` are those of nonlinear multigrid.
  Schedule(const std::vector<LevelFigures>& levels, int flow_levels)
      : last_(count_of(levels) - 1),
        last_flow_(flow_levels - 1),
        visits_(levels.size(), 0),
        iterations_(levels.size(), 0) {
    visits_[0] = 1;
    iterations_[0] = iterations_on_finest;
    for (int l = 1; l < flow_levels; ++l) {
      const Depth depth = depth_of(all_cells(levels[l]), all_cells(levels[0]));
      visits_[l] = visits_[l - 1] * (depth == Depth::shallow ? 2 : 1);
      iterations_[l] = visits_[l] * visit_at(depth, l == last_flow_).iterations();
      if (depth != Depth::shallow) first_deep_ = std::min(first_deep_, l);
    }
  }

  double visits(int level) const { return visits_[level]; }

  /// Its iterations, or the linear cycles that pass through it.
  double passes(int level, int work) const {
    if (work == iteration) return iterations_[level];
    double cycles = 0;
    for (int from = 0; from <= level; ++from) {
      const bool goes_all_the_way = from == 0 || from == last_flow_;
      if (goes_all_the_way || level <= std::max(first_deep_, from + 1)) cycles += iterations_[from];
    }
    return cycles;
  }

  /// Those cycles that go on to the next level.
  double cycles_beyond(int level) const {
    return passes(level + 1, linear_cycle) - iterations_[level + 1];
  }

  /// All of its work, in passes. Where a linear cycle ends it only smooths, in a quarter of the
  /// loops.
  double effort(int level, int work) const {
    if (work == iteration) return iterations_[level] + iterations_a_visit_adds * visits_[level];
    const double all = passes(level, work);
    return level == last_ ? all : all - 0.75 * (all - cycles_beyond(level));
  }

  /// The level of `other` that has the same part to play: its ends stay ends.
  int counterpart(int level, const Schedule& other) const {
    if (level == 0) return 0;
    if (level == last_flow_) return other.last_flow_;
    if (level < last_flow_) return std::min(level, std::max(other.last_flow_ - 1, 0));
    return std::clamp(other.last_ - (last_ - level), other.last_flow_, other.last_);
  }

  int flow_levels() const { return last_flow_ + 1; }

 private:
  int last_;
  int last_flow_;
  int first_deep_ = last_;
  std::vector<double> visits_;
  std::vector<double> iterations_;
};

int count_flow_levels(const std::vector<LevelFigures>& levels) {
  const auto iterates = [](const LevelFigures& level) { return level.work[iteration].passes > 0; };
  return static_cast<int>(std::count_if(levels.begin(), levels.end(), iterates));
}

double halo_seconds(const Tally& tally, const LevelFigures& level, const Machine& machine) {
  return machine.mpe_seconds(tally.bytes, tally.exchanges * level.packed_pieces.max) +
         machine.network_seconds(tally.messages, tally.bytes);
}

class Projector {
 public:
  Projector(const StudyPoint& base, const Machine& machine)
      : base_(base), known_(base.by_rank.levels), machine_(machine) {}

  std::vector<LevelFigures> project(double cells, int ranks) const {
    std::vector<LevelFigures> levels = levels_of(cells, ranks);
    const auto helps = [](const LevelFigures& level) { return all_cells(level) >= fewest_cells; };
    const auto helpful = static_cast<int>(std::count_if(levels.begin() + 1, levels.end(), helps));
    const Schedule known(known_, count_flow_levels(known_));
    const Schedule schedule(levels, known.flow_levels() > 1 ? 1 + helpful : 1);

    for (int l = 0; l < count_of(levels); ++l) {
      const int k = schedule.counterpart(l, known);
      for (const int work : {iteration, linear_cycle}) {
        if (schedule.passes(l, work) == 0) continue;
        const double more_passes = schedule.passes(l, work) / known.passes(k, work);
        const double more_effort = schedule.effort(l, work) / known.effort(k, work);
        levels[l].work[work] =
            projected_tally(known_[k], levels[l], work, more_passes, more_effort);
      }
    }
    for (int l = 0; l + 1 < count_of(levels); ++l) {
      const bool corrects = l + 1 < schedule.flow_levels();
      add_moves(levels[l], levels[l + 1], iteration,
                corrects ? base_.iterations * schedule.visits(l) : 0);
      const double own_cycles = levels[l + 1].work[iteration].passes;
      add_moves(levels[l], levels[l + 1], linear_cycle,
                std::max(levels[l + 1].work[linear_cycle].passes - own_cycles, 0.0));
    }
    return levels;
  }

 private:
  std::vector<LevelFigures> levels_of(double cells, int ranks) const {
    const int steps = count_of(known_) - 1;
    std::vector<LevelFigures> levels{level_of(0, cells, ranks)};
    if (steps == 0) return levels;
    const double coarsening =
        std::pow(all_cells(known_[0]) / all_cells(known_[steps]), 1.0 / steps);
    while (cells > small_enough) {
      const int l = count_of(levels);
      cells /= l <= steps ? std::max(all_cells(known_[l - 1]) / all_cells(known_[l]), 1.25)
                          : std::max(coarsening, 1.25);
      const int width = ranks_to_merge(cells, ranks);
      ranks = (ranks + width - 1) / width;
      levels.push_back(level_of(l, cells, ranks));
    }
    return levels;
  }

  /// Parts keep the shape and imbalance of the nearest known level that has neighbours.
  LevelFigures level_of(int number, double cells, int ranks) const {
    int k = std::min(number, count_of(known_) - 1);
    while (k > 0 && known_[k].ranks == 1) --k;
    const LevelFigures& known = known_[k];
    const int dimension = base_.dimension;
    const double more_sides = inner_share(ranks, dimension) / inner_share(known.ranks, dimension);

    LevelFigures level;
    level.ranks = ranks;
    level.cells.mean = cells / ranks;
    const double growth = level.cells.mean / known.cells.mean;
    level.cells.max = std::min(growth * known.cells.max, cells);
    level.neighbours.max = std::min(more_sides * known.neighbours.max, ranks - 1.0);
    const double more_surface = more_sides * std::pow(growth, 1 - 1.0 / dimension);
    level.halo_cells.max = more_surface * known.halo_cells.max;
    level.packed_pieces.max = more_surface * known.packed_pieces.max;
    return level;
  }

  Tally projected_tally(const LevelFigures& known_level, const LevelFigures& level, int work,
                        double more_passes, double more_effort) const {
    const Tally& known = known_level.work[work];
    Tally tally;
    tally.passes = more_passes * known.passes;
    for (const auto count : {&Tally::loops, &Tally::exchanges, &Tally::item_bytes}) {
      tally.*count = more_effort * known.*count;
    }
    tally.messages = tally.exchanges * level.neighbours.max;
    tally.bytes = tally.item_bytes * level.halo_cells.max;
    tally.reductions = known_level.ranks > 1 ? more_passes * known.reductions
                                             : tally.passes * reductions_a_pass(work);

    // Loops hide as much of the halos' time as they did, and less if they are shorter.
    const double longer_loops =
        loop_seconds(level.cells.max, work) / loop_seconds(known_level.cells.max, work);
    const double known_halo = halo_seconds(known, known_level, machine_);
    const double hidden_share =
        known_halo > 0 ? std::max(1 - known.modelled_halo_seconds / known_halo, 0.0) : 0;
    tally.modelled_halo_seconds =
        (1 - hidden_share * std::min(longer_loops, 1.0)) * halo_seconds(tally, level, machine_);
    tally.modelled_seconds =
        more_effort * longer_loops * (known.modelled_seconds - known.modelled_halo_seconds) +
        tally.modelled_halo_seconds;
    return tally;
  }

  double reductions_a_pass(int work) const {
    const Tally& finest = known_[0].work[work];
    return finest.passes > 0 ? finest.reductions / finest.passes : 0;
  }

  /// The mean time of a loop over so many cells, between those of the known levels.
  double loop_seconds(double cells, int work) const {
    std::map<double, double> by_cells;
    for (const LevelFigures& level : known_) {
      const Tally& tally = level.work[work];
      if (tally.loops == 0) continue;
      by_cells[level.cells.max] =
          (tally.modelled_seconds - tally.modelled_halo_seconds) / tally.loops;
    }
    if (by_cells.empty()) return 1;
    const auto above = by_cells.lower_bound(cells);
    if (above == by_cells.begin()) return above->second;
    const auto [fewer, shorter] = *std::prev(above);
    if (above == by_cells.end()) return shorter * cells / fewer;
    return shorter + (above->second - shorter) * (cells - fewer) / (above->first - fewer);
  }

  static void add_moves(LevelFigures& fine, const LevelFigures& coarse, int work,
                        double corrections) {
    const double width = std::ceil(1.0 * fine.ranks / coarse.ranks);
    Tally& tally = fine.work[work];
    tally.moves = 2 * corrections * (width - 1);
    tally.moved_bytes =
        corrections * moved_bytes_a_cell[work] * coarse.cells.mean * (1 - 1 / width);
  }

  const StudyPoint& base_;
  const std::vector<LevelFigures>& known_;
  const Machine& machine_;
};

}  // namespace

std::vector<LevelFigures> projected_levels(const StudyPoint& base, double cells, int ranks,
                                           const Machine& machine) {
  return Projector(base, machine).project(cells, ranks);
}

ModelledCost cost_of_step(const std::vector<LevelFigures>& levels, int steps,
                          const Machine& machine) {
  ModelledCost cost;
  for (const LevelFigures& level : levels) {
    const double stages = std::ceil(std::log2(level.ranks));  // Of recursive doubling.
    for (const Tally& tally : level.work) {
      cost.loop_seconds += (tally.modelled_seconds - tally.modelled_halo_seconds) / steps;
      cost.halo_seconds += tally.modelled_halo_seconds / steps;
      cost.move_seconds += machine.network_seconds(tally.moves, tally.moved_bytes) / steps;
      cost.reduction_seconds += machine.network_seconds(tally.reductions * stages, 0) / steps;
      cost.loops += tally.loops / steps;
      cost.messages += (tally.messages + tally.moves) / steps;
      cost.bytes += (tally.bytes + tally.moved_bytes) / steps;
    }
  }
  return cost;
}

}  // namespace taiflow
