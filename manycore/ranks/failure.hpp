#pragma once

#include <functional>
#include <stdexcept>

#include "manycore/ranks/communicator.hpp"

namespace taiflow {

/// A failure that every rank throws together, so that the job can report it once and end in good
/// order. Code that only some ranks run, or that may fail on only some, goes inside `collectively`.
class Failure : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// A failure that the user can mend. Its message says where, what is wrong and what to do.
class InputError : public Failure {
 public:
  using Failure::Failure;
};

/// Runs `work`, which must not communicate. If it throws on any rank, every rank throws the error
/// of the first such rank: as an InputError if it was one, and as a Failure otherwise.
void collectively(const Communicator& ranks, const std::function<void()>& work);

}  // namespace taiflow
