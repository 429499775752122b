#include "manycore/loops/array.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <new>

#include "manycore/host/threads.hpp"
#include "manycore/loops/huge_pages.hpp"
#include "manycore/loops/recycled_arrays.hpp"

namespace taiflow {
namespace {

constexpr std::size_t alignment = 128;

/// Gives the system back the pages that lie wholly within a large array.
void release(void* start, std::size_t bytes) {
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  if (bytes < huge_page) return;
  std::align(page, page, start, bytes);
  madvise(start, bytes / page * page, MADV_DONTNEED);
}

/// Pages that several arrays share, so that small arrays lie on huge pages too. They go back to the
/// system with the last of those arrays.
class Block {
 public:
  explicit Block(std::size_t bytes)
      : mapped_bytes_(round_up(bytes, huge_page) + huge_page),
        mapped_(mmap(nullptr, mapped_bytes_, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
                     -1, 0)) {
    if (mapped_ == MAP_FAILED) throw std::bad_alloc();
    const auto address = reinterpret_cast<std::uintptr_t>(mapped_);
    used_ = round_up(address, huge_page) - address;
    prefer_huge_pages(mapped_, mapped_bytes_);
  }
  ~Block() { munmap(mapped_, mapped_bytes_); }
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;

  bool has_room(std::size_t bytes) const { return used_ + bytes <= mapped_bytes_; }

  void* take(std::size_t bytes) {
    void* start = static_cast<char*>(mapped_) + used_;
    used_ += bytes;
    return start;
  }

 private:
  std::size_t mapped_bytes_;
  void* mapped_;
  std::size_t used_ = 0;
};

int recyclers = 0;

std::shared_ptr<void> from_heap(std::size_t bytes) {
  void* memory = nullptr;
  if (posix_memalign(&memory, alignment, bytes) != 0) throw std::bad_alloc();
  prefer_huge_pages(memory, bytes);
  return {std::memset(memory, 0, bytes), [](void* start) { std::free(start); }};
}

}  // namespace

RecycledArrays::RecycledArrays() {
  ++recyclers;
}

RecycledArrays::~RecycledArrays() {
  --recyclers;
}

std::shared_ptr<void> allocate_zeroed(std::size_t bytes) {
#ifdef TAIFLOW_SANITIZE_ADDRESS
  return from_heap(bytes);  // Only there does the sanitiser know where an array ends.
#endif
  constexpr std::size_t block_bytes = 32 * huge_page;
  // The gap keeps arrays of equal length from competing for the same cache sets.
  const std::size_t with_gap = round_up(bytes, alignment) + 5 * alignment;
  if (recyclers > 0 && thread_count() == 1) return from_heap(with_gap);

  static std::weak_ptr<Block> latest;
  std::shared_ptr<Block> block = latest.lock();
  if (!block || !block->has_room(with_gap)) {
    block = std::make_shared<Block>(with_gap + block_bytes);
    latest = block;
  }
  void* memory = block->take(with_gap);
  touch_in_shares(memory, bytes);
  return {memory, [block, with_gap](void* start) { release(start, with_gap); }};
}

}  // namespace taiflow
