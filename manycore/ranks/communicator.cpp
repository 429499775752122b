#include "manycore/ranks/communicator.hpp"

#include <cstdlib>
#include <cstring>
#include <numeric>

#include "manycore/ranks/ledger.hpp"

namespace taiflow {
namespace {

constexpr int transfer_tag = 1;

bool started_by_launcher() {
#ifdef __sw_64__
  return true;
#else
  const auto names = {"OMPI_COMM_WORLD_SIZE", "PMI_RANK",    "PMIX_RANK",  "MV2_COMM_WORLD_SIZE",
                      "MPIRUN_RANK",          "ALPS_APP_PE", "PALS_RANKID"};
  return std::any_of(names.begin(), names.end(),
                     [](const char* name) { return std::getenv(name) != nullptr; });
#endif
}

/// Open MPI's launcher says how many ranks a job has, and how many of them are on this node.
/// Under any other this is 0.
int open_mpi_count(const char* variable) {
  const char* text = std::getenv(variable);
  return text != nullptr ? static_cast<int>(std::strtol(text, nullptr, 10)) : 0;
}

bool mpi_is_running() {
  int running = 0;
  MPI_Initialized(&running);
  return running != 0;
}

/// MPI counts in `int`, so long transfers go in pieces: `transfer(offset, bytes)`.
template <class Transfer>
void in_pieces(std::size_t bytes, Transfer transfer) {
  constexpr std::size_t piece = std::size_t{1} << 30;
  for (std::size_t offset = 0; offset < bytes; offset += piece) {
    transfer(offset, static_cast<int>(std::min(piece, bytes - offset)));
  }
}

std::vector<int> starts_of(const std::vector<int>& counts) {
  std::vector<int> starts(counts.size() + 1, 0);
  std::partial_sum(counts.begin(), counts.end(), starts.begin() + 1);
  return starts;
}

class ItemType {
 public:
  explicit ItemType(std::size_t bytes) {
    MPI_Type_contiguous(static_cast<int>(bytes), MPI_BYTE, &type_);
    MPI_Type_commit(&type_);
  }
  ~ItemType() { MPI_Type_free(&type_); }
  ItemType(const ItemType&) = delete;
  ItemType& operator=(const ItemType&) = delete;
  MPI_Datatype get() const { return type_; }

 private:
  MPI_Datatype type_{};
};

void reduce(void* values, int count, MPI_Datatype type, MPI_Op operation, MPI_Comm ranks) {
  const Timing timing(&Tally::reduction_seconds);
  ++open_tally().reductions;
  MPI_Allreduce(MPI_IN_PLACE, values, count, type, operation, ranks);
}

void copy_bytes(const void* from, std::size_t bytes, void* to) {
  std::copy_n(static_cast<const char*>(from), bytes, static_cast<char*>(to));
}

}  // namespace

MpiRuntime::MpiRuntime() {
  const int ranks = open_mpi_count("OMPI_COMM_WORLD_SIZE");
  if (!started_by_launcher() || ranks == 1) return;
  // Open MPI loads the drivers of every network, and those of PSM and PSM2 each sleep for 0.1 s to
  // time the clock. A job within one node needs only shared memory, unless its user says otherwise.
  if (ranks > 1 && ranks == open_mpi_count("OMPI_COMM_WORLD_LOCAL_SIZE") &&
      std::getenv("OMPI_MCA_mtl") == nullptr) {
    setenv("OMPI_MCA_pml", "ob1", 0);
  }
  int granted = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &granted);
}

MpiRuntime::~MpiRuntime() {
  if (mpi_is_running()) MPI_Finalize();
}

Communicator Communicator::world() {
  Communicator world;
  if (mpi_is_running()) {
    world.handle_ = MPI_COMM_WORLD;
    MPI_Comm_rank(world.handle_, &world.rank_);
    MPI_Comm_size(world.handle_, &world.size_);
  }
  return world;
}

Communicator Communicator::subset(bool is_member) const {
  Communicator subset;
  if (size_ == 1) return subset;
  MPI_Comm_split(handle_, is_member ? 0 : MPI_UNDEFINED, rank_, &subset.handle_);
  if (!is_member) return subset;
  subset.owner_ = std::shared_ptr<MPI_Comm>(new MPI_Comm(subset.handle_), [](MPI_Comm* handle) {
    MPI_Comm_free(handle);
    delete handle;
  });
  MPI_Comm_rank(subset.handle_, &subset.rank_);
  MPI_Comm_size(subset.handle_, &subset.size_);
  return subset;
}

void Communicator::sum(double* values, int count) const {
  if (size_ > 1) reduce(values, count, MPI_DOUBLE, MPI_SUM, handle_);
}

void Communicator::sum_during(std::vector<double>& values,
                              const std::function<void()>& work) const {
  if (size_ == 1) return work();
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Iallreduce(MPI_IN_PLACE, values.data(), count_of(values), MPI_DOUBLE, MPI_SUM, handle_,
                 &request);
  work();
  const Timing timing(&Tally::reduction_seconds);
  ++open_tally().reductions;
  MPI_Wait(&request, MPI_STATUS_IGNORE);
}

double Communicator::sum(double value) const {
  sum(&value, 1);
  return value;
}

GlobalId Communicator::sum(GlobalId value) const {
  if (size_ > 1) reduce(&value, 1, MPI_INT64_T, MPI_SUM, handle_);
  return value;
}

void Communicator::max(double* values, int count) const {
  if (size_ > 1) reduce(values, count, MPI_DOUBLE, MPI_MAX, handle_);
}

double Communicator::max(double value) const {
  max(&value, 1);
  return value;
}

GlobalId Communicator::sum_before(GlobalId value) const {
  GlobalId including_mine = value;
  if (size_ > 1) MPI_Scan(&value, &including_mine, 1, MPI_INT64_T, MPI_SUM, handle_);
  return including_mine - value;
}

void Communicator::abort(int status) const {
  if (size_ > 1) MPI_Abort(handle_, status);
  std::_Exit(status);
}

std::size_t Communicator::total(const std::vector<int>& counts) {
  return std::accumulate(counts.begin(), counts.end(), std::size_t{0});
}

void Communicator::broadcast_bytes(void* data, std::size_t bytes, int root) const {
  if (size_ == 1) return;
  in_pieces(bytes, [&](std::size_t offset, int count) {
    MPI_Bcast(static_cast<char*>(data) + offset, count, MPI_BYTE, root, handle_);
  });
}

void Communicator::send_bytes(const void* data, std::size_t bytes, int to) const {
  in_pieces(bytes, [&](std::size_t offset, int count) {
    MPI_Send(static_cast<const char*>(data) + offset, count, MPI_BYTE, to, transfer_tag, handle_);
  });
}

void Communicator::receive_bytes(void* data, std::size_t bytes, int from) const {
  in_pieces(bytes, [&](std::size_t offset, int count) {
    MPI_Recv(static_cast<char*>(data) + offset, count, MPI_BYTE, from, transfer_tag, handle_,
             MPI_STATUS_IGNORE);
  });
}

std::vector<int> Communicator::all_counts(int count) const {
  std::vector<int> counts(size_, count);
  if (size_ > 1) MPI_Allgather(&count, 1, MPI_INT, counts.data(), 1, MPI_INT, handle_);
  return counts;
}

std::vector<int> Communicator::swap_counts(const std::vector<int>& counts) const {
  std::vector<int> incoming = counts;
  if (size_ > 1) MPI_Alltoall(counts.data(), 1, MPI_INT, incoming.data(), 1, MPI_INT, handle_);
  return incoming;
}

void Communicator::all_gather_items(const void* items, void* all, const std::vector<int>& counts,
                                    std::size_t item_bytes) const {
  if (size_ == 1) return copy_bytes(items, counts[0] * item_bytes, all);
  const ItemType type(item_bytes);
  MPI_Allgatherv(items, counts[rank_], type.get(), all, counts.data(), starts_of(counts).data(),
                 type.get(), handle_);
}

void Communicator::all_to_all_items(const void* items, const std::vector<int>& counts,
                                    void* incoming, const std::vector<int>& incoming_counts,
                                    std::size_t item_bytes) const {
  if (size_ == 1) return copy_bytes(items, counts[0] * item_bytes, incoming);
  const ItemType type(item_bytes);
  MPI_Alltoallv(items, counts.data(), starts_of(counts).data(), type.get(), incoming,
                incoming_counts.data(), starts_of(incoming_counts).data(), type.get(), handle_);
}

}  // namespace taiflow
