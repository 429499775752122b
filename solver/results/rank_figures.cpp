#include "solver/results/rank_figures.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

namespace taiflow {
namespace {

template <class Owner, class Member>
using FigureNames = std::vector<std::pair<const char*, Member Owner::*>>;

const FigureNames<Spread, double>& names_in(const Spread& /*spread*/) {
  static const FigureNames<Spread, double> names{
      {"min", &Spread::min}, {"mean", &Spread::mean}, {"max", &Spread::max}};
  return names;
}

const FigureNames<Tally, double>& names_in(const Tally& /*tally*/) {
  static const FigureNames<Tally, double> names{
      {"passes", &Tally::passes},
      {"seconds", &Tally::seconds},
      {"halo_seconds", &Tally::halo_seconds},
      {"reduction_seconds", &Tally::reduction_seconds},
      {"loops", &Tally::loops},
      {"modelled_seconds", &Tally::modelled_seconds},
      {"modelled_halo_seconds", &Tally::modelled_halo_seconds},
      {"exchanges", &Tally::exchanges},
      {"item_bytes", &Tally::item_bytes},
      {"messages", &Tally::messages},
      {"bytes", &Tally::bytes},
      {"moves", &Tally::moves},
      {"moved_bytes", &Tally::moved_bytes},
      {"reductions", &Tally::reductions}};
  return names;
}

const FigureNames<LevelFigures, Spread>& names_in(const LevelFigures& /*level*/) {
  static const FigureNames<LevelFigures, Spread> names{
      {"cells", &LevelFigures::cells},
      {"neighbours", &LevelFigures::neighbours},
      {"halo_cells", &LevelFigures::halo_cells},
      {"packed_pieces", &LevelFigures::packed_pieces}};
  return names;
}

const FigureNames<RankFigures, Spread>& names_in(const RankFigures& /*figures*/) {
  static const FigureNames<RankFigures, Spread> names{
      {"compute_seconds", &RankFigures::compute_seconds},
      {"halo_seconds", &RankFigures::halo_seconds},
      {"reduction_seconds", &RankFigures::reduction_seconds},
      {"io_seconds", &RankFigures::io_seconds},
      {"memory_bytes", &RankFigures::memory_bytes}};
  return names;
}

constexpr std::array<const char*, 2> work_names{"iteration", "linear_cycle"};

Json named(double value) {
  return value;
}

template <class Owner>
Json named(const Owner& owner) {
  Json json;
  for (const auto& [name, member] : names_in(owner)) json[name] = named(owner.*member);
  return json;
}

void read_named(const Json& json, double& value) {
  value = json;
}

template <class Owner>
void read_named(const Json& json, Owner& owner) {
  for (const auto& [name, member] : names_in(owner)) read_named(json.at(name), owner.*member);
}

Spread spread_of(const Communicator& ranks, double value, bool counts = true) {
  std::array<double, 2> sums{counts ? value : 0, counts ? 1.0 : 0};
  std::array<double, 2> greatest{counts ? -value : -HUGE_VAL, counts ? value : -HUGE_VAL};
  ranks.sum(sums.data(), 2);
  ranks.max(greatest.data(), 2);
  return {-greatest[0], sums[0] / sums[1], greatest[1]};
}

Tally greatest_of(const Communicator& ranks, Tally tally) {
  std::vector<double> values;
  for (const auto& named : names_in(tally)) values.push_back(tally.*named.second);
  ranks.max(values.data(), count_of(values));
  for (Index i = 0; i < count_of(values); ++i) tally.*names_in(tally)[i].second = values[i];
  return tally;
}

LevelFigures level_figures(const Communicator& ranks, const LevelAccount& own) {
  const bool holds = own.items > 0;
  LevelFigures level{
      static_cast<int>(ranks.sum(holds ? 1.0 : 0.0)), spread_of(ranks, own.items, holds),
      spread_of(ranks, own.neighbours, holds),        spread_of(ranks, own.halo_items, holds),
      spread_of(ranks, own.packed_pieces, holds),     {}};
  for (std::size_t w = 0; w < own.work.size(); ++w) {
    level.work[w] = greatest_of(ranks, holds ? own.work[w] : Tally{});
  }
  return level;
}

}  // namespace

RankFigures rank_figures(const Communicator& ranks, double own_memory_bytes) {
  Ledger own = ledger();
  Tally all;
  for (const LevelAccount& level : own.levels) {
    for (const Tally& tally : level.work) {
      for (const auto& named : names_in(all)) all.*named.second += tally.*named.second;
    }
  }
  RankFigures figures{spread_of(ranks, all.seconds - all.halo_seconds - all.reduction_seconds),
                      spread_of(ranks, all.halo_seconds),
                      spread_of(ranks, all.reduction_seconds),
                      spread_of(ranks, own.unbooked.seconds),
                      spread_of(ranks, own_memory_bytes),
                      {}};
  own.levels.resize(static_cast<std::size_t>(ranks.max(count_of(own.levels))));
  for (const LevelAccount& account : own.levels) {
    const LevelFigures level = level_figures(ranks, account);
    if (level.ranks > 0) figures.levels.push_back(level);
  }
  return figures;
}

void to_json(Json& json, const RankFigures& figures) {
  json = named(figures);
  Json& levels = json["levels"] = Json::array();
  for (const LevelFigures& level : figures.levels) {
    Json& entry = levels.emplace_back(Json{{"ranks", level.ranks}});
    entry.update(named(level));
    for (std::size_t w = 0; w < work_names.size(); ++w) entry[work_names[w]] = named(level.work[w]);
  }
}

void from_json(const Json& json, RankFigures& figures) {
  read_named(json, figures);
  for (const Json& entry : json.at("levels")) {
    LevelFigures& level = figures.levels.emplace_back();
    level.ranks = entry.at("ranks");
    read_named(entry, level);
    for (std::size_t w = 0; w < work_names.size(); ++w) {
      read_named(entry.at(work_names[w]), level.work[w]);
    }
  }
}

}  // namespace taiflow
