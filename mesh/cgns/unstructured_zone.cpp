#include <algorithm>
#include <functional>
#include <utility>

#include "mesh/cgns/polyhedra.hpp"
#include "mesh/cgns/section.hpp"
#include "mesh/cgns/zone.hpp"
#include "mesh/elements/numbering.hpp"
#include "mesh/elements/storage.hpp"

namespace taiflow {
namespace {

class UnstructuredZone : public Zone {
 public:
  UnstructuredZone(ZonePoints points, ElementList faces, Numbering face_numbering)
      : points_(points), faces_(std::move(faces)), face_numbering_(std::move(face_numbering)) {}

  /// Files often give elements the wrong location, so what counts is whether they are faces.
  void select(const PointSet& set, Share share, FaceGroup& group) const override {
    const bool of_points = set.location == "Vertex";
    if (set.is_range) {
      const std::vector<GlobalId> ends = set.numbers.values<GlobalId>(2);
      const auto [from, to] = std::minmax(ends[0], ends[1]);
      of_points ? add_held_points(points_.place_of(from, set.owner),
                                  points_.place_of(to, set.owner), group)
                : add_held_faces(from, to, group);
    } else if (of_points) {
      set.for_each_tuple(1, share, [&](const GlobalId* number) {
        group.points.push_back(points_.place_of(*number, set.owner));
      });
    } else if (faces_.size() > 0) {  // The slice's own may stand anywhere in the list.
      set.for_each_tuple(1, {},
                         [&](const GlobalId* number) { add_held_faces(*number, *number, group); });
    }
  }

 private:
  /// These two include both ends.
  void add_held_points(GlobalId from, GlobalId to, FaceGroup& group) const {
    const GlobalId end = std::min(to + 1, points_.held.end);
    for (GlobalId k = std::max(from, points_.held.first); k < end; ++k) {
      group.points.push_back(static_cast<Index>(k));
    }
  }

  void add_held_faces(GlobalId from, GlobalId to, FaceGroup& group) const {
    const Index end = face_numbering_.count_below(to) +
                      (face_numbering_.place_of(to) == Numbering::absent ? 0 : 1);
    group.faces.add_copies(faces_, face_numbering_.count_below(from), end);
  }

  ZonePoints points_;
  ElementList faces_;
  Numbering face_numbering_;
};

std::vector<Section> sections_in_order(const CgnsNode& zone, double version) {
  std::vector<Section> sections;
  for (const CgnsNode& node : zone.children("Elements_t")) sections.emplace_back(node, version);
  std::stable_sort(sections.begin(), sections.end(), [](const Section& a, const Section& b) {
    return a.first_number() < b.first_number();
  });
  return sections;
}

/// Reads a section, and makes a label of its name if it holds faces and no cells. Every slice has
/// the same groups, whatever it finds.
void read_section(const Section& section, Reading& reading, ElementSink& sink) {
  const Index cells_before = sink.mesh.cells.size();
  const Index faces_before = sink.faces.size();
  Window& window = section.may_hold_cells(sink.mesh.dimension) ? reading.cells : reading.faces;
  const Stretch own = window.pass(section.size());
  section.read(static_cast<Index>(own.first), own.count(), sink);
  const bool has_cells = sink.mesh.cells.size() > cells_before;
  if (reading.share.is_whole() && (has_cells || sink.faces.size() == faces_before)) return;
  FaceGroup& label = sink.mesh.groups.emplace_back();
  label.name = section.node().name();
  label.claim = has_cells ? Claim::none : Claim::label;
  if (!has_cells) label.faces.add_copies(sink.faces, faces_before, sink.faces.size());
}

/// Whether two sections that may hold faces share numbers, which a slice alone cannot judge.
bool faces_may_clash(const std::vector<Section>& sections, int dimension) {
  GlobalId end = 0;
  for (const Section& section : sections) {
    if (!section.may_hold_faces(dimension)) continue;
    if (section.first_number() < end) return true;
    end = section.first_number() + section.size();
  }
  return false;
}

}  // namespace

std::unique_ptr<Zone> read_unstructured_zone(const CgnsNode& zone, double version, Reading& reading,
                                             ElementMesh& mesh) {
  // The cell count that follows this point count is wrong in some files, and is not used.
  const auto point_count = static_cast<double>(zone.values<GlobalId>(1)[0]);
  const std::vector<Section> sections = sections_in_order(zone, version);
  auto corners = static_cast<double>(mesh.cells.corners.size());
  for (const Section& section : sections) {
    corners += section.cell_corners(mesh.dimension) / reading.share.ranks;
  }
  require_room_for_cells(corners);

  ElementSink sink = {mesh, read_points(zone, point_count, reading, mesh), {}, {}};
  const Index cells_before = mesh.cells.size();
  for (const Section& section : sections) {
    if (!section.has_polyhedra()) read_section(section, reading, sink);
  }
  if (sink.is_high_order) mesh.note(high_order_note);

  std::vector<GlobalId>& numbers = sink.face_numbers;
  if (std::adjacent_find(numbers.begin(), numbers.end(), std::greater_equal<>()) != numbers.end()) {
    zone.refuse("gives the same element number to two faces");
  }
  Numbering face_numbering(std::move(numbers));
  if (reading.share.is_whole()) {
    add_polyhedra(sections, face_numbering, mesh.cells.size() > cells_before, sink);
  } else {
    add_slice_of_polyhedra(sections, reading, sink);
    if (faces_may_clash(sections, mesh.dimension)) reading.needs_whole = true;
  }
  return std::make_unique<UnstructuredZone>(sink.points, std::move(sink.faces),
                                            std::move(face_numbering));
}

}  // namespace taiflow
