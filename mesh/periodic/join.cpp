#include "mesh/periodic/join.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "manycore/ranks/failure.hpp"
#include "mesh/elements/index_set.hpp"
#include "mesh/periodic/partners.hpp"

namespace taiflow {
namespace {

/// A periodic face as one of its two cells sees it.
struct Crossing {
  Index boundary_face = 0;
  Link link;  ///< At first, `second` is the other cell's number on its own rank.
  Point area;
  Point centre;
};

/// By the rank and the image of the cells beyond.
using Crossings = std::map<std::pair<int, int>, std::vector<Crossing>>;

std::vector<HeldFace> free_faces(const Mesh& mesh, Index patch, const std::vector<int>& partners) {
  std::vector<HeldFace> faces;
  for (Index f = 0; f < count_of(mesh.boundary); ++f) {
    const BoundaryFace& face = mesh.boundary[f];
    if (face.patch != patch || partners[f] > 0) continue;
    faces.push_back({mesh.ranks().rank(), f, face.cell, face.area, face.centre});
  }
  return faces;
}

/// Files state a shift in single precision, and people to a few digits. The faces know it better.
void refine_shift(Motion& motion, const std::vector<Partners>& pairs, const Communicator& ranks) {
  struct {
    double count = 0;
    Point gap;
  } sums;
  for (const Partners& pair : pairs) {
    if (pair.first.rank != ranks.rank()) continue;
    sums.count += 1;
    sums.gap += pair.second.centre - motion.moved(pair.first.centre);
  }
  ranks.sum(&sums.count, sizeof sums / sizeof(double));
  if (sums.count > 0) motion.shift += sums.gap / sums.count;
}

/// Appends the images to `graph`'s halo, and points the crossings at them.
void add_images(Graph& graph, Crossings& crossings) {
  std::vector<Halo::Neighbour> neighbours = graph.halo.neighbours();
  Index first_copy = padded(graph.nodes);
  for (const Halo::Neighbour& neighbour : neighbours) first_copy += neighbour.received;
  for (auto& group : crossings) {
    std::vector<Index> own, beyond;
    for (const Crossing& crossing : group.second) {
      own.push_back(crossing.link.first);
      beyond.push_back(crossing.link.second);
    }
    const IndexSet copies(beyond);
    for (Crossing& crossing : group.second) {
      crossing.link.second = first_copy + copies.place_of(crossing.link.second);
    }
    neighbours.push_back({group.first.first, IndexSet(own).members(), count_of(copies.members()),
                          group.first.second});
    first_copy += neighbours.back().received;
  }
  graph.halo = Halo(graph.ranks(), padded(graph.nodes), std::move(neighbours));
}

/// Merges the crossings into the links, which stay in order of their first cells.
void add_links(Mesh& mesh, Graph& graph, const Crossings& crossings) {
  std::vector<Crossing> added;
  for (const auto& group : crossings) {
    added.insert(added.end(), group.second.begin(), group.second.end());
  }
  std::sort(added.begin(), added.end(), [](const Crossing& a, const Crossing& b) {
    return std::tie(a.link.first, a.boundary_face) < std::tie(b.link.first, b.boundary_face);
  });
  Index old = count_of(graph.links), place = old + count_of(added);
  graph.links.resize(place);
  mesh.face_area.resize(place);
  mesh.face_centre.resize(place);
  mesh.link_of_boundary.assign(mesh.boundary.size(), -1);
  const auto put = [&](const Link& link, const Point& area, const Point& centre) {
    graph.links[--place] = link;
    mesh.face_area[place] = area;
    mesh.face_centre[place] = centre;
  };
  for (auto crossing = added.rbegin(); crossing != added.rend(); ++crossing) {
    for (; old > 0 && graph.links[old - 1].first > crossing->link.first; --old) {
      put(graph.links[old - 1], mesh.face_area[old - 1], mesh.face_centre[old - 1]);
    }
    put(crossing->link, crossing->area, crossing->centre);
    mesh.link_of_boundary[crossing->boundary_face] = place;
  }
}

void require_one_partner_each(const Mesh& mesh, const PeriodicJoin& join,
                              const std::vector<int>& partners) {
  collectively(mesh.ranks(), [&] {
    for (Index f = 0; f < count_of(mesh.boundary); ++f) {
      const BoundaryFace& face = mesh.boundary[f];
      const bool is_first = face.patch == join.first_patch;
      if (partners[f] == 1 || (!is_first && face.patch != join.second_patch)) continue;
      throw InputError(fmt::format(
          "the face of \"{}\" at ({:g}, {:g}, {:g}) has no periodic partner on \"{}\". The two "
          "boundaries need the same faces, moved by one translation or rotation. Mesh them so, and "
          "check the motion if you have given one.",
          mesh.patch_names[face.patch], face.centre.x, face.centre.y, face.centre.z,
          mesh.patch_names[is_first ? join.second_patch : join.first_patch]));
    }
  });
}

}  // namespace

Motion motion_of(const PeriodicPair& pair) {
  Motion motion;
  for (int axis = 0; axis < 3; ++axis) {
    Point unit;
    unit[axis] = 1;
    motion = motion.then(Motion::about(unit, pair.rotation_centre, pair.rotation_angles[axis]));
  }
  motion.shift += pair.translation;
  return motion;
}

void join_periodic(Mesh& mesh, const std::vector<PeriodicJoin>& joins) {
  if (joins.empty()) return;
  const Communicator ranks = mesh.ranks();
  std::vector<int> partners(mesh.boundary.size(), 0);
  Crossings crossings;
  for (const PeriodicJoin& join : joins) {
    const std::vector<HeldFace> first = free_faces(mesh, join.first_patch, partners);
    const std::vector<HeldFace> second = free_faces(mesh, join.second_patch, partners);
    Motion motion = join.motion ? *join.motion : implied_motion(first, second, ranks);
    const std::vector<Partners> pairs = find_partners(first, second, motion, mesh);
    refine_shift(motion, pairs, ranks);
    mesh.motions.push_back(motion);

    // Both sides take the first one's geometry, so that what leaves there arrives here.
    const int image = count_of(mesh.motions);
    for (const auto& [a, b] : pairs) {
      if (a.rank == ranks.rank()) {
        crossings[{b.rank, -image}].push_back({a.face, {a.cell, b.cell}, a.area, a.centre});
        ++partners[a.face];
      }
      if (b.rank == ranks.rank()) {
        crossings[{a.rank, image}].push_back(
            {b.face, {b.cell, a.cell}, -motion.turned(a.area), motion.moved(a.centre)});
        ++partners[b.face];
      }
    }
  }
  for (const PeriodicJoin& join : joins) require_one_partner_each(mesh, join, partners);

  const auto graph = std::make_shared<Graph>(*mesh.graph);
  add_images(*graph, crossings);
  add_links(mesh, *graph, crossings);
  mesh.graph = graph;
  mesh.measure_halo();
}

}  // namespace taiflow
