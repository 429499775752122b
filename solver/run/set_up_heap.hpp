#pragma once

namespace taiflow {

/// Set-up makes and drops many large arrays, and fresh small pages for each would take a sixth of
/// its time. While this lives, the heap lies on huge pages and keeps what is freed for the next
/// array. Afterwards it gives back all that is free.
class SetUpHeap {
 public:
  SetUpHeap();
  ~SetUpHeap();
  SetUpHeap(const SetUpHeap&) = delete;
  SetUpHeap& operator=(const SetUpHeap&) = delete;
};

}  // namespace taiflow
