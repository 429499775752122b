#include "tests/mesh/checks.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <fstream>
#include <iterator>
#include <numeric>
#include <tuple>

#include "manycore/ranks/failure.hpp"
#include "mesh/geometry/face_geometry.hpp"

namespace taiflow {
namespace {

bool same(const Point& a, const Point& b) {
  return a.x == b.x && a.y == b.y && a.z == b.z;
}

bool counts_from_zero(std::vector<GlobalId> ids, GlobalId total) {
  std::vector<GlobalId> expected(total);
  std::iota(expected.begin(), expected.end(), 0);
  std::sort(ids.begin(), ids.end());
  return ids == expected;
}

void check_order(const Mesh& mesh) {
  const Graph& graph = *mesh.graph;
  CHECK(std::is_sorted(graph.links.begin(), graph.links.end(), [](Link a, Link b) {
    return std::tie(a.first, a.second) < std::tie(b.first, b.second);
  }));
  CHECK(std::all_of(graph.links.begin(), graph.links.end(), [&](Link link) {
    const bool in_halo = link.second >= padded(graph.nodes) && link.second < graph.halo.end();
    return link.first < std::min(link.second, graph.nodes) &&
           (link.second < graph.nodes || in_halo);
  }));
  CHECK(std::is_sorted(mesh.boundary.begin(), mesh.boundary.end(), [](auto& a, auto& b) {
    return std::tie(a.patch, a.cell) < std::tie(b.patch, b.cell);
  }));
}

/// A face between ranks, as seen from the cell with the lower id.
struct SharedFace {
  GlobalId low;
  GlobalId high;
  Point area;
  Point centre;
};

void check_halo(const LoadedMesh& loaded) {
  const Mesh& mesh = loaded.mesh;
  REQUIRE(count_of(mesh.cell_centre) == mesh.graph->extent());
  REQUIRE(count_of(mesh.cell_volume) == mesh.graph->extent());
  std::vector<Point> centres = mesh.cell_centre;
  std::vector<double> volumes = mesh.cell_volume;
  std::vector<GlobalId> ids = loaded.cell_ids;
  ids.resize(mesh.graph->extent());
  mesh.graph->halo.update(centres.data());
  mesh.graph->halo.update(volumes.data());
  mesh.graph->halo.update(ids.data());
  CHECK(std::equal(centres.begin(), centres.end(), mesh.cell_centre.begin(), same));
  CHECK(volumes == mesh.cell_volume);

  std::vector<SharedFace> shared;
  for (Index face = 0; face < count_of(mesh.graph->links); ++face) {
    const auto [first, second] = mesh.graph->links[face];
    if (second < mesh.cells()) continue;
    shared.push_back({std::min(ids[first], ids[second]), std::max(ids[first], ids[second]),
                      ids[first] < ids[second] ? mesh.face_area[face] : -mesh.face_area[face],
                      mesh.face_centre[face]});
  }
  shared = mesh.ranks().all_gather(shared);
  std::map<std::array<double, 8>, int> copies;
  for (const auto& [low, high, a, c] : shared) {
    ++copies[{static_cast<double>(low), static_cast<double>(high), a.x, a.y, a.z, c.x, c.y, c.z}];
  }
  CHECK(2 * copies.size() == shared.size());
}

ElementList gather(const ElementSlab& slab, const Communicator& ranks) {
  CHECK(slab.first == ranks.sum_before(count_of(slab.shapes)));
  ElementList list = {ranks.all_gather(slab.shapes), {}, ranks.all_gather(slab.corners)};
  CHECK(list.size() == slab.total);
  Index at = 0;
  for (const Shape shape : list.shapes) {
    list.starts.push_back(at);
    const Element element = {shape, &list.corners[at]};
    if (shape == Shape::polyhedron) {
      ++at;
      for_each_face(element, [&](Corners face) { at += 1 + face.size(); });
    } else {
      at += static_cast<Index>(element.corners().end() - element.entries);
    }
  }
  CHECK(at == count_of(list.corners));
  return list;
}

/// The ids lead to drawn elements that have the geometry of the cells and faces, signs included.
/// The volume of a cell with a gap depends on the apex, by about as much as the gap is wide.
void check_drawing(const LoadedMesh& loaded, double widest_gap) {
  const Mesh& mesh = loaded.mesh;
  const Communicator& ranks = mesh.ranks();
  CHECK(loaded.drawing.first_point == ranks.sum_before(count_of(loaded.drawing.points)));
  const std::vector<Point> points = ranks.all_gather(loaded.drawing.points);

  const ElementList cells = gather(loaded.drawing.cells, ranks);
  CHECK(counts_from_zero(ranks.all_gather(loaded.cell_ids), cells.size()));
  Index wrong = 0;
  for (Index cell = 0; cell < mesh.cells(); ++cell) {
    const Element drawn = cells[static_cast<Index>(loaded.cell_ids[cell])];
    double volume = 0;
    for_each_face(drawn, [&](Corners corners) {
      const Point height = mean_of(corners, points) - points[drawn.first_corner()];
      volume += dot(measure_face(corners, points).area, height) / mesh.dimension;
    });
    if (mesh.cell_volume[cell] != Approx(volume).epsilon(1e-8 + widest_gap)) ++wrong;
  }

  for (Index patch = 0; patch < count_of(mesh.patch_names); ++patch) {
    const ElementList faces = gather(loaded.drawing.patches.at(patch), ranks);
    std::vector<GlobalId> ids;
    for (Index face = 0; face < count_of(mesh.boundary); ++face) {
      if (mesh.boundary[face].patch != patch) continue;
      ids.push_back(loaded.boundary_ids[face]);
      const Corners corners = faces[static_cast<Index>(ids.back())].corners();
      // The compiler may fuse other multiplications here than in the library.
      const Point& area = mesh.boundary[face].area;
      if (!(norm(measure_face(corners, points).area - area) <= 1e-11 * norm(area))) ++wrong;
    }
    CHECK(counts_from_zero(ranks.all_gather(ids), faces.size()));
  }
  CHECK(wrong == 0);
}

ElementList slice_of(const ElementList& list, Share share) {
  const Stretch own = share_of(list.size(), share);
  ElementList slice;
  slice.add_copies(list, static_cast<Index>(own.first), static_cast<Index>(own.end));
  return slice;
}

template <class T>
std::vector<T> slice_of(const std::vector<T>& items, Share share) {
  const Stretch own = share_of(count_of(items), share);
  return {items.begin() + own.first, items.begin() + own.end};
}

ElementMesh slice_of(ElementMesh mesh, Share share) {
  mesh.points = slice_of(mesh.points, share);
  mesh.cells = slice_of(mesh.cells, share);
  for (FaceGroup& group : mesh.groups) {
    group.faces = slice_of(group.faces, share);
    group.points = slice_of(group.points, share);
  }
  return mesh;
}

}  // namespace

ScratchFile::ScratchFile() : path_(P_tmpdir "/taiflow-mesh-XXXXXX") {
  close(mkstemp(path_.data()));
}

ScratchFile::~ScratchFile() {
  std::remove(path_.c_str());
}

std::string ScratchFile::read() const {
  std::ifstream file(path_, std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

void ScratchFile::write(const std::string& content) const {
  std::ofstream(path_, std::ios::binary) << content;
}

LoadedMesh ScratchFile::load(double scale) const {
  return load_mesh(path_, scale, Communicator::world());
}

LoadedMesh on_all_ranks(ElementMesh elements) {
  const Communicator ranks = Communicator::world();
  if (ranks.size() > 1) {
    auto loaded = distribute_slices(slice_of(elements, {ranks.rank(), ranks.size()}), ranks);
    if (loaded) return std::move(*loaded);
  }
  return distribute(std::move(elements), ranks);
}

MeshQuality check_sound(const LoadedMesh& loaded, double widest_gap) {
  check_order(loaded.mesh);
  check_halo(loaded);
  check_drawing(loaded, widest_gap);
  MeshQuality quality = measure_quality(loaded);
  CHECK(quality.closedness.worst < widest_gap);
  return quality;
}

void check_mesh(const LoadedMesh& loaded, GlobalId cells, double volume, const Areas& areas) {
  const MeshQuality quality = check_sound(loaded);
  CHECK(quality.cells == cells);
  CHECK(quality.volume == Approx(volume).epsilon(1e-12));
  CHECK(quality.patches.size() == areas.size());
  for (const PatchSize& patch : quality.patches) {
    CAPTURE(patch.name);
    CHECK(patch.area ==
          Approx(areas.count(patch.name) > 0 ? areas.at(patch.name) : -1).epsilon(1e-12));
  }
}

bool has_note(const LoadedMesh& loaded, const std::string& words) {
  return std::any_of(loaded.notes.begin(), loaded.notes.end(), [&](const std::string& note) {
    return note.find(words) != std::string::npos;
  });
}

std::string refusal(const std::function<void()>& work) {
  try {
    work();
  } catch (const InputError& error) {
    return error.what();
  }
  return "";
}

void check_same(const LoadedMesh& shared, const LoadedMesh& alone) {
  const Communicator& ranks = shared.mesh.ranks();
  const auto check_slab = [&](const ElementSlab& slab, const ElementSlab& whole) {
    CHECK((ranks.all_gather(slab.shapes) == whole.shapes));
    CHECK((ranks.all_gather(slab.corners) == whole.corners));
  };
  const std::vector<Point> points = ranks.all_gather(shared.drawing.points);
  const std::vector<Point>& expected = alone.drawing.points;
  CHECK(std::equal(points.begin(), points.end(), expected.begin(), expected.end(), same));
  check_slab(shared.drawing.cells, alone.drawing.cells);
  REQUIRE(shared.mesh.patch_names == alone.mesh.patch_names);
  for (std::size_t patch = 0; patch < alone.drawing.patches.size(); ++patch) {
    check_slab(shared.drawing.patches[patch], alone.drawing.patches[patch]);
  }
  CHECK(shared.mesh.patch_families == alone.mesh.patch_families);
  CHECK(shared.mesh.periodic_pairs.size() == alone.mesh.periodic_pairs.size());
  for (const std::string& note : alone.notes) CHECK(has_note(shared, note));
  CHECK(shared.notes.size() == alone.notes.size() + (has_note(shared, "Rank 0 has read") ? 1 : 0));
}

}  // namespace taiflow
