#include "linalg/many_vectors.hpp"

#include "generated/linalg/kernels/many.hpp"

namespace taiflow {
namespace {

/// Of the vectors from `first` to `all`, as many as one pass takes. The passes are about equal.
int share_of_pass(int first, int all) {
  constexpr int most = ManyKernels<double>::MOST_VECTORS;
  const int passes = std::max((all - first + most - 1) / most, 1);
  return (all - first + passes - 1) / passes;
}

}  // namespace

template <class Real>
std::vector<double> dots(Index rows, const Array<Real>& x,
                         const std::vector<const Array<Real>*>& others) {
  using A = typename ManyKernels<Real>::Dots;
  std::vector<double> sums;
  while (sums.size() < others.size()) {
    const int first = count_of(sums);
    const int count = share_of_pass(first, count_of(others));
    const auto reads_others = [&](A& arguments, Loop& loop) {
      for (int k = 0; k < count; ++k) {
        attach(loop, Access::read, arguments.y[k], *others[first + k], false);
      }
    };
    const Totals totals = for_each(ManyKernels<Real>::multi_dot(), rows, reads(&A::x, x),
                                   sets(&A::count, count), reads_others);
    sums.insert(sums.end(), totals.begin(), totals.begin() + count);
  }
  return sums;
}

template <class Real>
double combine(Index rows, const Array<Real>& result, double own_factor,
               const std::vector<Term<Real>>& terms) {
  using A = typename ManyKernels<Real>::Terms;
  for (int first = 0;; own_factor = 1) {
    const int count = share_of_pass(first, count_of(terms));
    const auto reads_terms = [&](A& arguments, Loop& loop) {
      for (int k = 0; k < count; ++k) {
        attach(loop, Access::read, arguments.y[k], *terms[first + k].vector, false);
        arguments.factor[k] = static_cast<Real>(terms[first + k].factor);
      }
    };
    const Totals totals = for_each(
        ManyKernels<Real>::multi_add(), rows,
        taiflow::bind(own_factor == 0 ? Access::write : Access::update, &A::result, result),
        sets(&A::own_factor, own_factor), sets(&A::count, count), reads_terms);
    first += count;
    if (first == count_of(terms)) return totals[0];
  }
}

template std::vector<double> dots(Index, const Array<float>&,
                                  const std::vector<const Array<float>*>&);
template std::vector<double> dots(Index, const Array<double>&,
                                  const std::vector<const Array<double>*>&);
template double combine(Index, const Array<float>&, double, const std::vector<Term<float>>&);
template double combine(Index, const Array<double>&, double, const std::vector<Term<double>>&);

}  // namespace taiflow
