// Where a rank's time goes, and what it sends, by the level of multigrid that it works on.
#pragma once

#include <array>
#include <chrono>
#include <vector>

#include "manycore/index.hpp"

namespace taiflow {

class Halo;

struct Tally {
  double passes = 0;   ///< Iterations on the level, or cycles through it.
  double seconds = 0;  ///< The next two are parts of this.
  double halo_seconds = 0;
  double reduction_seconds = 0;
  double loops = 0;
  double modelled_seconds = 0;       ///< Of those loops, on the CPE back end.
  double modelled_halo_seconds = 0;  ///< The part of that in which the CPEs wait for halos.
  double exchanges = 0;   ///< Refreshes of the halo of an array, even if that halo is empty.
  double item_bytes = 0;  ///< Of one item of each such array, summed.
  double messages = 0;    ///< Sent to refresh them, this and the next.
  double bytes = 0;
  double moves = 0;  ///< Messages between this level and one on fewer ranks, either way.
  double moved_bytes = 0;
  double reductions = 0;
};

/// A level serves both the nonlinear iteration and the cycles of linear multigrid.
enum class Work { iteration, linear_cycle };

/// This rank's part of a level, and its work on that.
struct LevelAccount {
  Index items = 0;
  int neighbours = 0;  ///< Those that are other ranks.
  Index halo_items = 0;
  Index packed_pieces = 0;  ///< Of an array, for each exchange: single items, or runs of them.
  std::array<Tally, 2> work;
};

/// The tally to which work is booked now.
Tally& open_tally();

/// While it lives, work is booked to one level, unless a later Booking takes over.
class Booking {
 public:
  /// To the finest level's iteration.
  Booking();
  /// The rank has `items` of the level, with this halo.
  Booking(int level, Work work, int passes, Index items, const Halo& halo);
  ~Booking();
  Booking(const Booking&) = delete;
  Booking& operator=(const Booking&) = delete;

 private:
  Tally* interrupted_;
};

/// Adds the time for which it lives to one part of the open tally.
class Timing {
 public:
  explicit Timing(double Tally::* part) : part_(part) {}
  ~Timing() {
    open_tally().*part_ +=
        std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }
  Timing(const Timing&) = delete;
  Timing& operator=(const Timing&) = delete;

 private:
  double Tally::* part_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

struct Ledger {
  std::vector<LevelAccount> levels;  ///< The finest first.
  Tally unbooked;
};

/// Forgets all work so far. No Booking may be alive.
void clear_ledger();
/// The work since then.
Ledger ledger();

}  // namespace taiflow
