#include "manycore/host/threads.hpp"

#include <string>

#include "manycore/ranks/failure.hpp"

namespace taiflow {
namespace {

int threads_in_use = 1;

}  // namespace

void use_threads(int count) {
  if (count < 1 || count > most_threads) {
    throw InputError("a rank takes 1 to " + std::to_string(most_threads) + " threads.");
  }
#ifndef _OPENMP
  if (count > 1) throw InputError("this build has no OpenMP. Use ranks in place of threads.");
#endif
  threads_in_use = count;
}

int thread_count() {
  return threads_in_use;
}

void on_threads(int count, const std::function<void(int)>& work) {
  if (count == 1) return work(0);
  // The team is always whole, since OpenMP may end the threads that a smaller one leaves out.
#ifdef _OPENMP
#pragma omp parallel for schedule(static, 1) num_threads(threads_in_use)
#endif
  for (int thread = 0; thread < count; ++thread) work(thread);
}

void touch_in_shares(void* memory, std::size_t bytes) {
  constexpr std::size_t least_page = 4096;
  const std::size_t pages = bytes / least_page;
  const auto threads = static_cast<std::size_t>(threads_in_use);
  if (threads == 1 || pages < 4 * threads) return;
  on_threads(threads_in_use, [&](int thread) {
    const std::size_t end = pages * (thread + 1) / threads;
    for (std::size_t page = pages * thread / threads; page < end; ++page) {
      static_cast<volatile char*>(memory)[page * least_page] = 0;
    }
  });
}

}  // namespace taiflow
