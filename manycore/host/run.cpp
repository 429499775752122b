#include "manycore/host/run.hpp"

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

#include <algorithm>
#include <atomic>

#include "manycore/host/shares.hpp"
#include "manycore/host/threads.hpp"

namespace taiflow {
namespace {

/// While it lives, numbers too small to be normal count as zero. Sweeps leave long tails of them
/// in single precision, and many x86 processors take a hundred times as long over each.
class NoDenormals {
#ifdef __SSE2__
 public:
  NoDenormals() { _mm_setcsr(before_ | flush_to_zero | denormals_are_zero); }
  ~NoDenormals() { _mm_setcsr(before_); }
  NoDenormals(const NoDenormals&) = delete;
  NoDenormals& operator=(const NoDenormals&) = delete;

 private:
  static constexpr unsigned flush_to_zero = 0x8000;
  static constexpr unsigned denormals_are_zero = 0x0040;
  unsigned before_ = _mm_getcsr();
#endif
};

/// Within a tile a kernel sums in its own precision, so tiles are kept short.
constexpr Index tile_items = 8192;

/// The pieces that threads take from each other.
constexpr Index least_helping_items = 1024;
constexpr int most_pieces_each = 32;

void add_to(Totals& totals, const Totals& part) {
  for (std::size_t k = 0; k < totals.size(); ++k) totals[k] += part[k];
}

void run_in_tiles(const Loop& loop, Range range, Totals& totals) {
  if (loop.has(Access::sweep)) return run_tile(loop, range, totals);
  for (Index begin = range.begin; begin < range.end; begin += tile_items) {
    run_tile(loop, {begin, std::min(begin + tile_items, range.end)}, totals);
  }
}

template <class Item, class Visit>
void in_direction(const Loop& loop, const std::vector<Item>& items, Visit visit) {
  if (loop.direction == Direction::forwards) {
    std::for_each(items.begin(), items.end(), visit);
  } else {
    std::for_each(items.rbegin(), items.rend(), visit);
  }
}

/// Calls `work(thread, its totals)`, and adds those up in the order of the threads.
template <class Work>
void share_out(int threads, Totals& totals, Work work) {
  if (threads == 1) return work(0, totals);
  std::vector<Totals> parts(threads);
  on_threads(threads, [&](int thread) {
    [[maybe_unused]] const NoDenormals no_denormals;
    Totals own{};
    work(thread, own);
    parts[thread] = own;
  });
  for (const Totals& part : parts) add_to(totals, part);
}

/// For a large loop whose items have no contact. A thread that has done its own pieces takes the
/// next thread's from their far end, since cores seldom keep pace with each other. The totals are
/// added in the order of the pieces, whoever ran them.
void run_with_help(const Loop& loop, int threads, Totals& totals) {
  struct Piece {
    std::atomic<bool> is_taken{false};
    Totals totals{};
  };
  const int each = std::min(loop.items / threads / least_helping_items, most_pieces_each);
  std::vector<Piece> pieces(static_cast<std::size_t>(threads) * each);
  on_threads(threads, [&](int thread) {
    [[maybe_unused]] const NoDenormals no_denormals;
    const auto take = [&](int p) {
      if (pieces[p].is_taken.exchange(true, std::memory_order_relaxed)) return false;
      run_in_tiles(loop, share_of(loop.items, p, count_of(pieces)), pieces[p].totals);
      return true;
    };
    for (int k = 0; k < each && take(thread * each + k);) ++k;
    for (int k = each - 1; k >= 0 && take((thread + 1) % threads * each + k);) --k;
  });
  for (const Piece& piece : pieces) add_to(totals, piece.totals);
}

void run_in_rounds(const Loop& loop, StencilPart part, Contact contact, Totals& totals) {
  const std::vector<Round>& rounds = rounds_of(*loop.stencil, part, contact, thread_count());
  in_direction(loop, rounds, [&](const Round& round) {
    share_out(count_of(round), totals, [&](int thread, Totals& own) {
      in_direction(loop, round[thread], [&](Range range) { run_in_tiles(loop, range, own); });
    });
  });
}

}  // namespace

void run_tile(const Loop& loop, Range range, Totals& totals) {
  const Tile tile = loop.stencil != nullptr
                        ? loop.stencil->tile(range, totals.data())
                        : Tile{range.begin, range.end, nullptr, nullptr, nullptr, totals.data()};
  loop.kernel->on_host(&tile, loop.arguments);
}

Totals run_on_host(const Loop& loop) {
  [[maybe_unused]] const NoDenormals no_denormals;
  const Contact contact = loop.has(Access::sweep) ? Contact::sweep
                          : loop.has(Access::add) ? Contact::targets
                                                  : Contact::none;
  Totals totals{};
  const bool exchanging = loop.start_halo_exchange();
  if (exchanging && contact != Contact::sweep) {
    run_in_rounds(loop, StencilPart::interior, contact, totals);
    loop.stencil->halo()->finish();
    run_in_rounds(loop, StencilPart::border, contact, totals);
    return totals;
  }
  if (exchanging) loop.stencil->halo()->finish();
  const bool in_strict_order = contact == Contact::sweep && loop.order == Order::strict;
  const int threads = in_strict_order ? 1 : threads_for(loop.items, thread_count());
  if (threads > 1 && contact != Contact::none) {
    run_in_rounds(loop, StencilPart::whole, contact, totals);
  } else if (threads > 1 && loop.items / threads >= 4 * least_helping_items) {
    run_with_help(loop, threads, totals);
  } else {
    share_out(threads, totals, [&](int thread, Totals& own) {
      run_in_tiles(loop, share_of(loop.items, thread, threads), own);
    });
  }
  return totals;
}

}  // namespace taiflow
