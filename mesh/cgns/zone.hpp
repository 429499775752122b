#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "mesh/cgns/node.hpp"
#include "mesh/elements/element_mesh.hpp"
#include "mesh/elements/window.hpp"

namespace taiflow {

/// What a boundary condition or a connection applies to.
struct PointSet {
  CgnsNode owner;
  std::string location;  ///< "Vertex", "FaceCenter" and so on.
  bool is_range = false;
  /// Element or point numbers, from 1; in a structured zone, tuples of them. A range has two.
  CgnsNode numbers;

  /// Calls `visit(tuple)` for a `share` of a list whose tuples have `width` numbers. It holds only
  /// a few thousand at a time.
  void for_each_tuple(int width, Share share,
                      const std::function<void(const GlobalId*)>& visit) const;
};

/// What is read of a file: all of it, or a slice of its points, of the sections that may hold
/// cells, and of the other sections.
struct Reading {
  Share share;
  Window points{};
  Window cells{};
  Window faces{};
  bool needs_whole = false;  ///< Whether the file has turned out not to be readable in slices.
};

/// The points of one zone, within those of the whole mesh.
struct ZonePoints {
  Index first = 0;
  Index count = 0;
  Stretch held{};  ///< The places in the whole mesh of those that are read.

  /// The place in the whole mesh of the point that `source` calls `number`.
  Index place_of(GlobalId number, const CgnsNode& source) const {
    if (number < 1 || number > count) refuse(number, source);
    return first + static_cast<Index>(number - 1);
  }
  [[noreturn]] void refuse(GlobalId number, const CgnsNode& source) const;
};

/// A zone whose points and cells have been added to a mesh.
class Zone {
 public:
  virtual ~Zone() = default;
  /// Puts the faces or the points of `set` that the slice with this `share` answers for into
  /// `group`. Cells, edges and the like are left out.
  virtual void select(const PointSet& set, Share share, FaceGroup& group) const = 0;
};

/// Appends those of the zone's `count` points that are to be read to the mesh.
ZonePoints read_points(const CgnsNode& zone, double count, Reading& reading, ElementMesh& mesh);

std::unique_ptr<Zone> read_structured_zone(const CgnsNode& zone, Reading& reading,
                                           ElementMesh& mesh);

/// `version` is the file's stamp.
std::unique_ptr<Zone> read_unstructured_zone(const CgnsNode& zone, double version, Reading& reading,
                                             ElementMesh& mesh);

}  // namespace taiflow
