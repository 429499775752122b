#include "manycore/ranks/failure.hpp"

#include <new>
#include <string>

namespace taiflow {

void collectively(const Communicator& ranks, const std::function<void()>& work) {
  bool failed = true;
  bool bad_input = false;
  std::string message;
  try {
    work();
    failed = false;
  } catch (const InputError& error) {
    bad_input = true;
    message = error.what();
  } catch (const std::bad_alloc&) {
    message = "out of memory; use a smaller mesh, or more nodes.";
  } catch (const std::exception& error) {
    message = error.what();
  }

  const int first = static_cast<int>(ranks.min(failed ? ranks.rank() : ranks.size()));
  if (first == ranks.size()) return;
  ranks.broadcast(message, first);
  if (ranks.any(bad_input && ranks.rank() == first)) throw InputError(message);
  throw Failure(message);
}

}  // namespace taiflow
