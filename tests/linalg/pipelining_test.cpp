// MPI's profiling interface lets this program count its reductions and delay each one. The delay is
// on a clock of its own, which only work and waiting advance, so the figures are exact.

#include <catch2/catch.hpp>

#include "linalg/linear_solver.hpp"
#include "tests/linalg/grid_system.hpp"

namespace {

struct SlowNetwork {
  int delay = 0;
  int now = 0;
  int arrival = 0;
  int blocking = 0;
  int overlapped = 0;
} network;

}  // namespace

int MPI_Allreduce(const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
                  MPI_Comm comm) {
  ++network.blocking;
  network.now += network.delay;
  return PMPI_Allreduce(sendbuf, recvbuf, count, datatype, op, comm);
}

int MPI_Iallreduce(const void* sendbuf, void* recvbuf, int count, MPI_Datatype datatype, MPI_Op op,
                   MPI_Comm comm, MPI_Request* request) {
  ++network.overlapped;
  network.arrival = network.now + network.delay;
  return PMPI_Iallreduce(sendbuf, recvbuf, count, datatype, op, comm, request);
}

int MPI_Wait(MPI_Request* request, MPI_Status* status) {
  network.now = std::max(network.now, network.arrival);
  return PMPI_Wait(request, status);
}

namespace taiflow {
namespace {

constexpr int work_ticks = 10;

class SlowIdentity final : public Preconditioner<double> {
 public:
  void apply(const Array<double>& r, Array<double>& z) override {
    network.now += work_ticks;
    std::copy_n(r.data(), r.size(), z.data());
  }
};

/// What one more iteration adds.
SlowNetwork cost_of_iteration(Method method, int delay) {
  const GridSystem system({12, 11, 10}, uneven);
  const SparseMatrix matrix(system.ranks, system.entries);
  const auto krylov = make_krylov(method, matrix.stored(), NullSpace::none);
  const Array<double> b = matrix.stored_vector(system.b, "b");
  const auto cost_of = [&](int iterations) {
    SlowIdentity preconditioner;
    network = {delay};
    CHECK(krylov->solve(preconditioner, b, matrix.stored().make_vector(), {0, iterations})
              .iterations == iterations);
    return network;
  };
  const SlowNetwork few = cost_of(5);
  const SlowNetwork more = cost_of(6);
  return {delay, more.now - few.now, 0, more.blocking - few.blocking,
          more.overlapped - few.overlapped};
}

}  // namespace

TEST_CASE("Pipelined methods hide their one reduction behind their work", "[ranks]") {
  if (Communicator::world().size() == 1) return;  // One rank never calls MPI.
  const int delay = GENERATE(work_ticks - 1, 3 * work_ticks);
  for (const Method method : {Method::pipelined_cg, Method::pipelined_gmres}) {
    const SlowNetwork cost = cost_of_iteration(method, delay);
    CHECK(cost.blocking == 0);
    CHECK(cost.overlapped == 1);
    CHECK(cost.now == std::max(work_ticks, delay));
  }
  CHECK(cost_of_iteration(Method::cg, delay).now == work_ticks + 3 * delay);
  CHECK(cost_of_iteration(Method::gmres, delay).now == work_ticks + 2 * delay);
}

}  // namespace taiflow
