#include "mesh/slices/connecting.hpp"

#include <numeric>
#include <sstream>
#include <utility>

#include "manycore/ranks/failure.hpp"
#include "mesh/elements/storage.hpp"
#include "mesh/faces/rewriting.hpp"
#include "mesh/faces/seams.hpp"
#include "mesh/geometry/box.hpp"
#include "mesh/slices/group_delivery.hpp"
#include "mesh/slices/hanging_search.hpp"
#include "mesh/slices/shared_faces.hpp"

namespace taiflow {
namespace {

/// Takes slices through the steps of `connect_cells`.
class SliceConnector {
 public:
  SliceConnector(ElementMesh& slice, const Communicator& ranks) : slice_(slice), ranks_(ranks) {}

  std::optional<MeshPiece> run() {
    if (!ranks_.any(slice_.cells.size() > 0)) return std::nullopt;
    const GlobalId first_point = ranks_.sum_before(count_of(slice_.points));
    collectively(ranks_, [&] { require_finite(slice_.points, first_point); });
    share_notes();
    connect();
    if (slice_.has_seams && weld_seams(slice_, piece_.elements, exterior_, names_.loose, ranks_)) {
      connect();
    }
    if (has_hanging_nodes(slice_, piece_.elements, exterior_, names_.loose, ranks_)) {
      return std::nullopt;
    }

    ElementMesh& mesh = piece_.elements;
    mesh.periodic_pairs = slice_.periodic_pairs;
    form_patches(piece_, exterior_, std::move(names_), ranks_);
    slice_.periodic_pairs = mesh.periodic_pairs;
    slice_.groups = std::move(mesh.groups);
    for (FaceGroup& patch : slice_.groups) patch.faces.renumber(mesh.point_ids);
    for (const std::string& note : mesh.notes) slice_.note(note);
    return std::move(piece_);
  }

 private:
  /// Reading leaves notes only with the slices that they concern.
  void share_notes() {
    std::vector<char> letters;
    for (const std::string& note : slice_.notes) {
      letters.insert(letters.end(), note.c_str(), note.c_str() + note.size() + 1);
    }
    letters = gather_on_root(std::move(letters), ranks_);
    std::istringstream all(std::string(letters.begin(), letters.end()));
    for (std::string note; std::getline(all, note, '\0');) slice_.note(note);
  }

  void borrow_points(const Loans& loans) {
    ElementMesh& mesh = piece_.elements;
    mesh.point_ids = loans.borrowed().members();
    mesh.points = loans.borrow(slice_.points);
    if (mesh.dimension == 3) return;
    Box box;
    for (const Point& point : mesh.points) box.include(point);
    box = box.over(ranks_);
    flatten(slice_, box);
    flatten(mesh, box);
  }

  /// Leaves the slice with its cells oriented.
  void connect() {
    piece_ = {};
    ElementMesh& mesh = piece_.elements;
    mesh.dimension = slice_.dimension;
    const Loans loans(count_of(slice_.points), slice_.cells.points(), ranks_);
    borrow_points(loans);
    mesh.cells = std::exchange(slice_.cells, {});
    mesh.cells.renumber_by([&](Index point) { return loans.borrowed().place_of(point); });
    mesh.cell_ids = large_vector<GlobalId>(piece_.cells());
    std::iota(mesh.cell_ids.begin(), mesh.cell_ids.end(), ranks_.sum_before(piece_.cells()));

    collectively(ranks_, [&] {
      remove_collapsed_edges(slice_);  // It has only the groups just now.
      remove_collapsed_edges(mesh);
      piece_.geometry = orient_and_measure_cells(mesh);
    });
    match_faces_of_pieces(piece_, loans, ranks_);
    exterior_ = find_exterior(mesh, piece_.geometry, piece_.adjacency);
    // Labels may list every face of the mesh, and are seldom needed.
    for (const Claim weakest : {Claim::periodic_donor, Claim::label}) {
      mesh.groups = deliver_groups(slice_.groups, weakest, loans);
      names_ = name_faces(mesh, exterior_, ranks_);
      if (!ranks_.any(!names_.loose.empty())) break;
    }
    slice_.cells = mesh.cells;
    slice_.cells.renumber(mesh.point_ids);
  }

  ElementMesh& slice_;
  const Communicator& ranks_;
  MeshPiece piece_;
  Exterior exterior_;
  FaceNames names_;
};

}  // namespace

std::optional<MeshPiece> connect_slices(ElementMesh& slice, const Communicator& ranks) {
  return SliceConnector(slice, ranks).run();
}

}  // namespace taiflow
