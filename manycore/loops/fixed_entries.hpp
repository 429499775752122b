#pragma once

namespace taiflow {

/// While one lives, no array that loops read by entry is freed or changed, except by a loop. A back
/// end may then keep such arrays near at hand: the CPEs keep the matrices of small levels in LDM.
class FixedEntries {
 public:
  FixedEntries();
  ~FixedEntries();
  FixedEntries(const FixedEntries&) = delete;
  FixedEntries& operator=(const FixedEntries&) = delete;
};

}  // namespace taiflow
