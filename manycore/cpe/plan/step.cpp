#include "manycore/cpe/plan/step.hpp"

#include <algorithm>
#include <climits>
#include <cstddef>
#include <cstring>

namespace taiflow::cpe {
namespace {

/// Calls `visit(table, values)` for each of a step's tables.
template <class Visit>
void for_each_table(const Step& step, Visit visit) {
  visit(&StepPlan::gets, step.gets);
  visit(&StepPlan::puts, step.puts);
  visit(&StepPlan::pieces, step.pieces);
  visit(&StepPlan::phases, step.phases);
  visit(&StepPlan::held_parcels, step.held_parcels);
  visit(&StepPlan::copied_parcels, step.copied_parcels);
  visit(&StepPlan::places, step.places);
  visit(&StepPlan::first_slot, step.first_slot);
  visit(&StepPlan::slots, step.slots);
  visit(&StepPlan::lists, step.lists);
}

template <class T>
long bytes_of(const std::vector<T>& values) {
  return round_up(static_cast<long>(values.size() * sizeof(T)), sizeof(int));
}

void write_step(const Step& step, char* start) {
  StepPlan head = step.head;
  long at = sizeof head;
  for_each_table(step, [&](Table StepPlan::* table, const auto& values) {
    head.*table = {static_cast<unsigned short>(at / sizeof(int)),
                   static_cast<unsigned short>(values.size())};
    if (!values.empty()) std::memcpy(start + at, values.data(), values.size() * sizeof values[0]);
    at += bytes_of(values);
  });
  std::memcpy(start, &head, sizeof head);
}

void list_tiles(const Round& round, Plan& plan) {
  std::multimap<int, Range> by_stage;
  for (const Step& step : round) {
    if (step.items.begin == step.items.end) continue;
    plan.tiles.push_back(step.items);
    by_stage.insert(step.stages.begin(), step.stages.end());
  }
  for (const auto& piece : by_stage) plan.order.push_back(piece.second);
  if (!by_stage.empty()) ++plan.rounds;
}

}  // namespace

long Step::plan_bytes() const {
  long bytes = sizeof(StepPlan);
  for_each_table(
      *this, [&](Table StepPlan::* /*table*/, const auto& values) { bytes += bytes_of(values); });
  return round_up(bytes, DMA_LINE_BYTES);
}

void add_move(std::vector<Move>& moves, Index first, int local, Index count, bool is_new) {
  if (moves.empty() || moves.back().is_new != is_new ||
      moves.back().first + moves.back().count != first ||
      moves.back().local + moves.back().count != local) {
    moves.push_back({first, static_cast<unsigned short>(local), 0, is_new});
  }
  moves.back().count += count;
}

Plan write_plan(const Footprint& footprint, const std::vector<Round>& rounds) {
  Plan plan;
  std::array<long, 2> buffer_bytes{};
  // The first round's steps are given one length, so that each CPE can find its own.
  long first_bytes = 0;
  for (const Step& step : rounds[0]) first_bytes = std::max(first_bytes, step.plan_bytes());
  long all_bytes = 0;
  for (std::size_t r = 0; r < rounds.size(); ++r) {
    for (const Step& step : rounds[r]) {
      buffer_bytes[r % 2] = std::max(buffer_bytes[r % 2], step.buffer_bytes(footprint));
      plan.targets = std::max(plan.targets, round_up(step.targets, whole_register));
      all_bytes += r == 0 ? first_bytes : step.plan_bytes();
      if (step.lists.size() > SHRT_MAX || step.slots.size() > SHRT_MAX ||
          step.items.end - step.items.begin > SHRT_MAX)
        return {};
    }
  }
  const long space = SIGNAL_BYTES + buffer_bytes[0] + buffer_bytes[1] +
                     long{plan.targets} * footprint.target_bytes;
  if (space > space_bytes() || plan.targets > SHRT_MAX) return {};

  plan.cpes = count_of(rounds[0]);
  plan.first_plan_bytes = static_cast<int>(first_bytes);
  plan.space_bytes = static_cast<int>(space);
  plan.buffer_bytes = static_cast<int>(buffer_bytes[1]);
  plan.seconds = expected_seconds(footprint, rounds);
  plan.lines.resize(all_bytes / DMA_LINE_BYTES);
  char* const plans = reinterpret_cast<char*>(plan.lines.data());
  std::vector<long> links(plan.cpes);  // Where each CPE will look for its next Stream.
  long at = 0;
  for (const Round& round : rounds) {
    const bool is_first = &round == &rounds.front();
    for (int c = 0; c < plan.cpes; ++c) {
      const Range items = round[c].items, entries = footprint.entries_of(items);
      const Stream stream{static_cast<int>(at / DMA_LINE_BYTES),
                          static_cast<int>(is_first ? first_bytes : round[c].plan_bytes()),
                          items.begin,
                          items.end - items.begin,
                          entries.begin,
                          entries.end - entries.begin};
      write_step(round[c], plans + at);
      if (!is_first) std::memcpy(plans + links[c], &stream, sizeof stream);
      links[c] = at + offsetof(StepPlan, next);
      at += stream.plan_bytes;
    }
    list_tiles(round, plan);
  }
  return plan;
}

}  // namespace taiflow::cpe
