#include "manycore/ranks/ledger.hpp"

#include <deque>
#include <utility>

#include "manycore/ranks/halo.hpp"

namespace taiflow {
namespace {

struct Books {
  std::deque<LevelAccount> levels{1};  // Unlike a vector's, its tallies stay in place as it grows.
  Tally unbooked;
  Tally* open = &unbooked;
  std::chrono::steady_clock::time_point opened = std::chrono::steady_clock::now();

  /// Returns the tally that was open.
  Tally* turn_to(Tally* next) {
    const auto now = std::chrono::steady_clock::now();
    open->seconds += std::chrono::duration<double>(now - std::exchange(opened, now)).count();
    return std::exchange(open, next);
  }
};

Books& own_books() {
  static Books books;
  return books;
}

}  // namespace

Tally& open_tally() {
  return *own_books().open;
}

Booking::Booking() : interrupted_(own_books().turn_to(own_books().levels.front().work.data())) {}

Booking::Booking(int level, Work work, int passes, Index items, const Halo& halo) {
  Books& books = own_books();
  if (level >= count_of(books.levels)) books.levels.resize(level + 1);
  LevelAccount& account = books.levels[level];
  account.items = items;
  account.packed_pieces = halo.pieces();
  account.neighbours = account.halo_items = 0;
  for (const Halo::Neighbour& neighbour : halo.neighbours()) {
    if (neighbour.rank == halo.ranks().rank()) continue;
    ++account.neighbours;
    account.halo_items += neighbour.received;
  }
  Tally& tally = account.work[static_cast<int>(work)];
  tally.passes += passes;
  interrupted_ = books.turn_to(&tally);
}

Booking::~Booking() {
  own_books().turn_to(interrupted_);
}

void clear_ledger() {
  Books& books = own_books();
  books.turn_to(&books.unbooked);
  books.unbooked = {};
  books.levels.resize(1);
  books.levels.front() = {};
}

Ledger ledger() {
  Books& books = own_books();
  books.turn_to(books.open);
  return {{books.levels.begin(), books.levels.end()}, books.unbooked};
}

}  // namespace taiflow
