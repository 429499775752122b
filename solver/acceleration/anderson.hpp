#pragma once

#include <vector>

#include "solver/flow/equations.hpp"

namespace taiflow {

/// Anderson mixing of a map G from a state to a better one. Of the last few images G(x) it takes
/// the combination whose steps G(x) - x, combined alike, move the velocity and the scalars least.
class Anderson {
 public:
  /// `equations` must outlive it. `depth` earlier steps, at least two, are mixed with the latest.
  Anderson(const Equations& equations, int depth);

  /// Forgets the history, and takes the state as the next argument of G.
  void restart();
  /// The state holds the image of the last argument. Replaces it with the next argument.
  void mix();
  /// Mixes at most `depth` earlier steps from now on, and frees the room of older ones.
  void shorten(int depth);

 private:
  /// Of one unknown. Both are ordered newest first.
  template <int Width>
  struct History {
    History(int depth, Index samples, Index cells);

    std::vector<Quads<float>> steps;
    std::vector<Array<float, Width>> image_changes;  ///< Image j less image j + 1.
  };
  struct Histories : History<4> {
    using History::History;
    std::vector<History<1>> scalars;
  };

  void record_step();
  std::vector<double> best_factors() const;
  void shift_state(const std::vector<double>& factors);

  const Equations& equations_;  // Their origin is the argument of G.
  const Grid& grid_;
  int depth_;
  int known_ = 0;   // Steps in the history.
  Stencil sample_;  // The cells at which steps are kept and compared.
  Histories histories_;
  std::vector<std::vector<double>> products_;  // Of the steps with each other, newest first.
};

}  // namespace taiflow
