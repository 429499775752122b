#include "solver/case/patch_polygons.hpp"

#include "mesh/elements/face_post.hpp"

namespace taiflow {

std::vector<PatchPolygon> fetch_polygons(const LoadedMesh& loaded,
                                         const std::vector<Index>& patches) {
  const Mesh& mesh = loaded.mesh;
  std::vector<PatchPolygon> result;
  for (const Index patch : patches) {
    std::vector<Index> faces;
    std::vector<Index> ids;
    for (Index f = 0; f < count_of(mesh.boundary); ++f) {
      if (mesh.boundary[f].patch != patch) continue;
      faces.push_back(f);
      ids.push_back(static_cast<Index>(loaded.boundary_ids[f]));
    }
    const ElementSlab& slab = loaded.drawing.patches[patch];
    const Loans loans(count_of(slab.shapes), ids, mesh.ranks());
    FacePost post(loans);
    for_each_drawn_face(slab, [&](Index id, Corners face) { post.add(id, id, face); });
    std::vector<Polygon> polygons(ids.size());
    post.deliver([&](Index id, Corners face) {
      polygons[loans.borrowed().place_of(id)].assign(face.begin(), face.end());
    });
    for (Index k = 0; k < count_of(faces); ++k) {
      result.push_back({faces[k], polygons[loans.borrowed().place_of(ids[k])]});
    }
  }
  return result;
}

std::vector<char> mark_patch_points(const LoadedMesh& loaded,
                                    const std::function<bool(Index patch)>& is_selected) {
  std::vector<Index> corners;
  for (Index patch = 0; patch < count_of(loaded.drawing.patches); ++patch) {
    if (!is_selected(patch)) continue;
    for_each_drawn_face(loaded.drawing.patches[patch], [&](Index /*id*/, Corners face) {
      corners.insert(corners.end(), face.begin(), face.end());
    });
  }
  std::vector<char> is_marked(loaded.drawing.points.size());
  Loans(count_of(is_marked), corners, loaded.mesh.ranks())
      .for_each_lent([&](int /*borrower*/, Index point) { is_marked[point] = 1; });
  return is_marked;
}

std::vector<Index> list_corners(const std::vector<PatchPolygon>& polygons) {
  std::vector<Index> all;
  for (const PatchPolygon& polygon : polygons) {
    all.insert(all.end(), polygon.corners.begin(), polygon.corners.end());
  }
  return all;
}

}  // namespace taiflow
