// Hashes that are the same on every rank and in every run.
#pragma once

#include <cstdint>
#include <cstring>

namespace taiflow {

inline std::uint64_t combine_hash(std::uint64_t hash, std::uint64_t value) {
  constexpr std::uint64_t odd_multiplier = 0x9e3779b97f4a7c15;
  hash = (hash + 1) * odd_multiplier + value;
  hash = (hash ^ (hash >> 32)) * odd_multiplier;
  return hash ^ (hash >> 32);
}

inline std::uint64_t hash_number(std::uint64_t hash, double number) {
  number += 0.0;  // Converts -0 to 0.
  std::uint64_t bits = 0;
  std::memcpy(&bits, &number, sizeof bits);
  return combine_hash(hash, bits);
}

}  // namespace taiflow
