#include "solver/results/checkpoint.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "manycore/ranks/failure.hpp"
#include "solver/results/checksum.hpp"
#include "solver/results/hdf5_reader.hpp"
#include "solver/results/slab_route.hpp"
#include "solver/results/stored_flow.hpp"
#include "solver/results/topology.hpp"

namespace taiflow {
namespace {

constexpr std::int32_t checkpoint_version = 1;
constexpr const char* checkpoint_kind = "a checkpoint";

// A name is any text, so it is an attribute, and the arrays of a group go by number.
constexpr const char* fields_group = "/fields/";
constexpr const char* numbers_group = "/numbers/";
constexpr const char* texts_group = "/texts/";

std::string cells_fingerprint(const Drawing& drawing, const Communicator& ranks) {
  const std::string shapes = checksum(drawing.cells.shapes, ranks);
  return shapes + checksum(drawing.cells.corners, ranks);
}

std::string points_fingerprint(const Drawing& drawing, const Communicator& ranks) {
  return checksum(reinterpret_cast<const double*>(drawing.points.data()), 3 * drawing.points.size(),
                  ranks);
}

/// Each rank writes and reads as many rows of a field as it has cells.
SlabRoute route_of(const SolutionLayout& layout, const Communicator& ranks) {
  return {layout.cell_ids, count_of(layout.cell_ids), ranks};
}

/// Puts the fields in the order of the mesh file, with `slab_length` rows of each on this rank.
void route_fields(const SolutionLayout& layout, Index slab_length, FlowState& state,
                  const Communicator& ranks) {
  const SlabRoute route(layout.cell_ids, slab_length, ranks);
  for (auto& [name, field] : state.fields)
    field.values = route.to_slab(field.values.data(), field.width);
}

/// Frees the fields, which must have been routed.
void write_arrays(Hdf5File& file, Checkpoint& checkpoint, const Communicator& ranks) {
  std::map<std::string, int> counts;
  const auto store = [&](const char* group, const std::string& name, const auto& rows, int width) {
    const std::string path = group + std::to_string(counts[group]++);
    file.write(path, rows, width);
    file.set_attribute(path, "name", name);
    file.set_attribute(path, "checksum", checksum(rows, ranks));
  };
  for (auto& [name, field] : checkpoint.state.fields)
    store(fields_group, name, std::exchange(field.values, {}), field.width);
  for (const auto& [name, number] : checkpoint.state.numbers) {
    store(numbers_group, name, std::vector<double>(ranks.is_root() ? 1 : 0, number), 1);
  }
  for (const auto& [name, text] : checkpoint.texts) {
    const auto end = ranks.is_root() ? text.end() : text.begin();
    store(texts_group, name, std::vector<std::uint8_t>(text.begin(), end), 1);
  }
}

/// Calls `take(name, rows, width)` for each array of a group, once its checksum is seen to hold.
/// A rank gets as many rows as its `cells`; or, with no such count, the root gets all.
template <class Number, class Take>
void read_group(const Hdf5Reader& file, const char* group, std::optional<Index> cells,
                const Communicator& ranks, Take take) {
  for (int k = 0; file.has(group + std::to_string(k)); ++k) {
    const StoredArray array = file.shape_of(group + std::to_string(k));
    const GlobalId count = cells ? *cells : ranks.is_root() ? array.rows : 0;
    std::vector<Number> rows = file.rows<Number>(array.path, ranks.sum_before(count), count);
    const std::string name = file.text(array.path, "name");
    const std::string stored_sum = file.text(array.path, "checksum");
    file.require(checksum(rows, ranks) == stored_sum, name + " does not match its checksum");
    take(name, rows, array.columns);
  }
}

std::int32_t count_arrays(const Checkpoint& checkpoint) {
  const FlowState& state = checkpoint.state;
  return count_of(state.fields) + count_of(state.numbers) + count_of(checkpoint.texts);
}

/// With no `route` the fields are only checked, and come back empty.
Checkpoint read_arrays(const Hdf5Reader& file, Index cells, const SlabRoute* route,
                       const Communicator& ranks) {
  Checkpoint read;
  read.steps = static_cast<GlobalId>(file.number("/", "steps"));
  read_group<double>(file, fields_group, cells, ranks, [&](auto& name, auto& rows, int width) {
    read.state.fields[name] = {
        width, route ? route->from_slab(rows.data(), width) : std::vector<double>()};
  });
  read_group<double>(file, numbers_group, {}, ranks, [&](auto& name, auto& rows, int) {
    ranks.broadcast(rows);
    if (rows.size() == 1) read.state.numbers[name] = rows.front();
  });
  read_group<std::uint8_t>(file, texts_group, {}, ranks, [&](auto& name, auto& rows, int) {
    read.texts[name].assign(rows.begin(), rows.end());
  });
  file.require(count_arrays(read) == file.number("/", "arrays"), "some of its arrays are missing");
  return read;
}

/// How the checkpoint's mesh differs from `drawing`, if it does.
std::string difference_of_meshes(const Hdf5Reader& file, const Drawing& drawing,
                                 const Communicator& ranks) {
  const auto cells = static_cast<GlobalId>(file.number("/", "cells"));
  if (cells != drawing.cells.total) {
    return fmt::format("it has {} cells, not {}", cells, drawing.cells.total);
  }
  const std::string stored_cells = file.text("/", "cells_fingerprint");
  const std::string stored_points = file.text("/", "points_fingerprint");
  if (stored_cells != cells_fingerprint(drawing, ranks)) {
    return "by its fingerprint, its cells are joined or numbered otherwise";
  }
  if (stored_points != points_fingerprint(drawing, ranks)) {
    return "by its fingerprint, its points lie elsewhere, as after a change of mesh.scale";
  }
  return "";
}

[[noreturn]] void refuse_other_mesh(const std::string& path, const std::string& mesh_name,
                                    const std::string& difference) {
  throw InputError(fmt::format(
      "{}: this is of another mesh than {}: {}.\n"
      "  To start from a result on another mesh, use initial.from in place of a restart.",
      path, mesh_name, difference));
}

/// Whether an array of the file is the ranks' `values`, end to end.
template <class Number>
bool holds(const Hdf5Reader& file, const std::string& path, const Number* values, GlobalId count,
           const Communicator& ranks) {
  const StoredArray array = file.shape_of(path);
  if (array.rows * array.columns != ranks.sum(count)) return false;
  const GlobalId rows = count / array.columns;
  const std::vector<Number> stored = file.rows<Number>(path, ranks.sum_before(rows), rows);
  return !ranks.any(!std::equal(stored.begin(), stored.end(), values));
}

}  // namespace

void write_checkpoint(RunFolder& folder, const SolutionLayout& layout, Checkpoint checkpoint,
                      bool is_urgent) {
  // MPI-IO makes hundreds of collective calls, and on a busy node each waits for the scheduler.
  // The root writes the few tens of megabytes of this many cells sooner by itself.
  constexpr GlobalId max_serial_cell_count = 250'000;
  const Communicator& ranks = folder.ranks();
  const GlobalId cell_count = layout.drawing.cells.total;
  const bool is_serial = is_urgent && cell_count <= max_serial_cell_count;
  const Index slab_length = !is_serial        ? count_of(layout.cell_ids)
                            : ranks.is_root() ? static_cast<Index>(cell_count)
                                              : 0;
  route_fields(layout, slab_length, checkpoint.state, ranks);
  const std::string cells_checksum = cells_fingerprint(layout.drawing, ranks);
  const std::string points_checksum = points_fingerprint(layout.drawing, ranks);

  const auto write_and_verify = [&](const std::string& path, const Communicator& writers) {
    Hdf5File file(path, writers);
    file.set_attribute("/", "checkpoint_format_version", checkpoint_version);
    file.set_attribute("/", "taiflow_version", std::string(TAIFLOW_VERSION));
    file.set_attribute("/", "steps", static_cast<double>(checkpoint.steps));
    file.set_attribute("/", "cells", static_cast<double>(cell_count));
    file.set_attribute("/", "cells_fingerprint", cells_checksum);
    file.set_attribute("/", "points_fingerprint", points_checksum);
    file.set_attribute("/", "arrays", count_arrays(checkpoint));
    write_arrays(file, checkpoint, writers);
    file.close();
    try {
      read_arrays(Hdf5Reader(path, checkpoint_kind, writers), slab_length, nullptr, writers);
    } catch (const InputError&) {
      throw Failure(path + ": this file does not read back. See that its disk has room.");
    }
  };
  folder.drafts().write_together(checkpoint_file, [&](const std::string& path) {
    if (!is_serial) return write_and_verify(path, ranks);
    on_root(ranks, [&] { write_and_verify(path, Communicator()); });
  });
  folder.publish_checkpoint();
}

Checkpoint read_checkpoint(const std::string& path, const SolutionLayout& layout,
                           const std::string& mesh_name, const Communicator& ranks) {
  const Hdf5Reader file(path, checkpoint_kind, ranks);
  const double version = file.number("/", "checkpoint_format_version");
  if (version != checkpoint_version) {
    throw InputError(fmt::format(
        "{}: this checkpoint has format version {:g}, and this taiflow reads version {}. Use "
        "taiflow {}, which wrote it.",
        path, version, checkpoint_version, file.text("/", "taiflow_version")));
  }
  const std::string difference = difference_of_meshes(file, layout.drawing, ranks);
  if (!difference.empty()) refuse_other_mesh(path, mesh_name, difference);
  const SlabRoute route = route_of(layout, ranks);
  return read_arrays(file, count_of(layout.cell_ids), &route, ranks);
}

Checkpoint read_solution_as_checkpoint(const std::string& path, const SolutionLayout& layout,
                                       const std::string& mesh_name,
                                       const std::vector<std::string>& scalar_names,
                                       const Communicator& ranks) {
  const Hdf5Reader file(path, solution_kind, ranks);
  const std::vector<Point>& points = layout.drawing.points;
  const std::vector<std::int32_t> topology = mixed_topology(layout.drawing.cells);
  if (!holds(file, "/volume/topology", topology.data(), count_of(topology), ranks) ||
      !holds(file, "/volume/points", reinterpret_cast<const double*>(points.data()),
             GlobalId{3} * count_of(points), ranks)) {
    refuse_other_mesh(path, mesh_name, "its cells or its points differ");
  }
  Checkpoint read{0, read_solved_fields(file, count_of(layout.cell_ids), scalar_names, ranks), {}};
  const SlabRoute route = route_of(layout, ranks);
  for (auto& named : read.state.fields) {
    named.second.values = route.from_slab(named.second.values.data(), named.second.width);
  }
  return read;
}

}  // namespace taiflow
