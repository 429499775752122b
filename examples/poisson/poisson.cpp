// Solves -u'' = 2 on (0, 1) with u = 0 at both ends, on any number of ranks: u = x (1 - x).
#include <cstdio>
#include <linalg/linear_solver.hpp>

int main() {
  const taiflow::MpiRuntime runtime;
  const auto ranks = taiflow::Communicator::world();
  const int own = 999, first = own * ranks.rank(), all = own * ranks.size();
  taiflow::Entries entries{own, {}, {}, {}};
  for (int i = first; i < first + own; ++i) {
    entries.add(i, i, 2);
    if (i > 0) entries.add(i, i - 1, -1);
    if (i < all - 1) entries.add(i, i + 1, -1);
  }
  taiflow::SparseMatrix matrix(ranks, entries);
  std::vector<double> b(own, 2.0 / (all + 1) / (all + 1)), u;
  const taiflow::SolveReport report = taiflow::LinearSolver(matrix).solve(b, u);
  const double greatest = ranks.max(*std::max_element(u.begin(), u.end()));
  if (ranks.is_root()) std::printf("%s: max u = %.6f\n", name_of(report.outcome), greatest);
}
