// Matrix Market files. The root reads or writes; every function is collective.
#pragma once

#include <string>
#include <vector>

#include "linalg/formats/entries.hpp"

namespace taiflow {

/// A square matrix, its rows shared evenly among the ranks. Whatever is amiss is an InputError.
Entries read_matrix(const std::string& path, const Communicator& ranks);
/// This rank's `own_rows` of a file with one column.
std::vector<double> read_vector(const std::string& path, Index own_rows, const Communicator& ranks);

// Numbers are written so that they read back exactly.
void write_matrix(const std::string& path, const Entries& entries, const Communicator& ranks);
void write_vector(const std::string& path, const std::vector<double>& values,
                  const Communicator& ranks);

}  // namespace taiflow
