#include "manycore/cpe/plan/plan.hpp"

#include <algorithm>
#include <ctime>
#include <map>
#include <tuple>

#include "manycore/cpe/options.hpp"

namespace taiflow::cpe {
namespace {

struct Plans : StencilPlans {
  Index targets = 0;
  std::map<std::tuple<const Machine*, Gathering, StencilPart, Footprint::Key>, Plan> made;
};

Plans& plans_of(const Stencil& stencil) {
  if (!stencil.cpe_plans()) {
    std::vector<char> reached(stencil.reach(), 0);
    for (Index entry = 0; entry < stencil.entries(); ++entry) reached[stencil.target(entry)] = 1;
    auto plans = std::make_unique<Plans>();
    plans->targets = static_cast<Index>(std::count(reached.begin(), reached.end(), 1));
    stencil.cpe_plans() = std::move(plans);
  }
  return static_cast<Plans&>(*stencil.cpe_plans());
}

Plan make_plan(const Loop& loop, const Footprint& footprint, StencilPart part) {
  const Stencil& stencil = *loop.stencil;
  if (footprint.sweeps && footprint.adds) return {};
  if (part != StencilPart::whole) return plan_in_groups(footprint, stencil.ranges_of(part));

  const bool suits_blocks = !footprint.sweeps && footprint.target_bytes > 0 && stencil.reach() > 0;
  const Gathering gathering = suits_blocks ? options.gathering : Gathering::groups;
  if (gathering == Gathering::blocks || gathering == Gathering::published) {
    return plan_in_blocks(loop, gathering == Gathering::published);
  }
  Plan in_groups = plan_in_groups(footprint, {{0, loop.items}});
  // Blocks move every target at least once, and far more often if the LDMs cannot hold them all.
  const bool is_one_block =
      long{stencil.reach()} * footprint.target_bytes < CPE_COUNT * block_share_bytes();
  const double likely =
      (is_one_block ? 1.1 : 2) * footprint.demand(loop.items, stencil.reach()).seconds_by_dma();
  if (gathering == Gathering::groups || in_groups.rounds < 2 || in_groups.seconds < likely)
    return in_groups;
  Plan in_blocks = plan_in_blocks(loop, false);
  return std::move(in_blocks && in_blocks.seconds < in_groups.seconds ? in_blocks : in_groups);
}

}  // namespace

Index count_targets(const Stencil& stencil) {
  return plans_of(stencil).targets;
}

const Plan& plan_for(const Loop& loop, const Footprint& footprint, StencilPart part) {
  auto& made = plans_of(*loop.stencil).made;
  const auto key = std::make_tuple(&machine_in_use(), options.gathering, part, footprint.key());
  auto found = made.find(key);
  if (found == made.end()) {
    const std::clock_t start = std::clock();
    found = made.emplace(key, make_plan(loop, footprint, part)).first;
    loop.kernel->profile->cpe.planning_seconds +=
        static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  }
  const Plan& plan = found->second;
  return plan.backwards && loop.direction == Direction::backwards ? *plan.backwards : plan;
}

}  // namespace taiflow::cpe
