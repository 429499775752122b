#include "solver/case/periodic_joins.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "solver/case/complaints.hpp"
#include "solver/case/given_field.hpp"
#include "solver/case/rank_sums.hpp"
#include "solver/case/wording.hpp"

namespace taiflow {
namespace {

/// A patch's faces, and those of them that look down and up each axis.
struct PatchShape : SurfaceSums {
  std::array<SurfaceSums, 3> lower;
  std::array<SurfaceSums, 3> upper;

  /// Whether it is several sides of a box, like the walls of a generated mesh.
  bool is_box() const {
    double aligned = 0;
    bool has_opposites = false;
    for (int axis = 0; axis < 3; ++axis) {
      aligned += lower[axis].area + upper[axis].area;
      has_opposites = has_opposites || lower[axis].area * upper[axis].area > 0;
    }
    return has_opposites && aligned > (1 - 1e-9) * area;
  }
};

std::vector<PatchShape> shapes_of_patches(const Mesh& mesh) {
  std::vector<PatchShape> shapes(mesh.patch_names.size());
  for (const BoundaryFace& face : mesh.boundary) {
    PatchShape& shape = shapes[face.patch];
    shape.add(face.area, face.centre);
    for (int axis = 0; axis < 3; ++axis) {
      if (std::abs(face.area[axis]) < (1 - 1e-6) * norm(face.area)) continue;
      (face.area[axis] < 0 ? shape.lower : shape.upper)[axis].add(face.area, face.centre);
    }
  }
  sum_over_ranks(mesh.ranks(), shapes);
  return shapes;
}

class Pairing {
 public:
  Pairing(const Mesh& mesh, const std::vector<BoundaryCondition>& conditions)
      : mesh_(mesh),
        conditions_(conditions),
        shapes_(shapes_of_patches(mesh)),
        is_settled_(conditions.size()) {}

  std::vector<PeriodicJoin> joins() {
    for (const PeriodicPair& pair : mesh_.periodic_pairs) follow_mesh(pair);
    for (Index patch = 0; patch < count_of(conditions_); ++patch) {
      if (is_free(patch) && !accepts(patch, patch)) find_partner(patch);
    }
    complaints_.raise();
    join_sides_of_boxes();
    for (Index patch = 0; patch < count_of(conditions_); ++patch) {
      if (is_free(patch)) find_partner(patch);
    }
    complaints_.raise();
    return joins_;
  }

 private:
  const PeriodicSide& given(Index patch) const { return conditions_[patch].periodic; }
  std::string name(Index patch) const { return in_quotes(mesh_.patch_names[patch]); }
  bool is_periodic(Index patch) const { return conditions_[patch].kind == BoundaryKind::periodic; }
  bool is_free(Index patch) const { return is_periodic(patch) && !is_settled_[patch]; }

  bool accepts(Index patch, Index other) const {
    const std::string& partner = given(patch).partner;
    return partner.empty() || partner == mesh_.patch_names[other] ||
           partner == mesh_.patch_families[other];
  }

  void refuse(Index patch, const std::string& cause_and_remedy) {
    complaints_.add(conditions_[patch].place, "boundary " + name(patch) + " " + cause_and_remedy);
    is_settled_[patch] = true;
  }

  void follow_mesh(const PeriodicPair& pair) {
    const Index a = pair.first_patch;
    const Index b = pair.second_patch;
    if (!accepts(a, b) || !accepts(b, a)) return;
    if (is_periodic(a) && is_periodic(b)) return join(a, b, motion_of(pair));
    if (!is_periodic(a) && !is_periodic(b)) return;
    const Index other = is_periodic(a) ? b : a;
    if (!given(a + b - other).partner.empty()) return;
    refuse(a + b - other, fmt::format("is periodic, and the mesh pairs it with {}, which is not. "
                                      "Give that type = \"periodic\" too.",
                                      name(other)));
  }

  /// A box's sides find their opposites one by one, in the same patch or in another.
  void join_sides_of_boxes() {
    std::vector<Index> patches;
    for (Index patch = 0; patch < count_of(conditions_); ++patch) {
      if (is_free(patch)) patches.push_back(patch);
    }
    for (const Index a : patches) {
      for (const Index b : patches) {
        const bool has_box = shapes_[a].is_box() || shapes_[b].is_box();
        if (!has_box || !accepts(a, b) || !accepts(b, a)) continue;
        for (int axis = 0; axis < 3; ++axis) join_sides(a, b, axis);
      }
    }
  }

  void join_sides(Index a, Index b, int axis) {
    const SurfaceSums& from = shapes_[a].lower[axis];
    const SurfaceSums& to = shapes_[b].upper[axis];
    if (std::abs(from.area - to.area) >= 1e-5 * from.area) return;
    Motion motion;
    motion.shift = to.centre() - from.centre();
    if (motion.shift[axis] < (1 - 1e-6) * norm(motion.shift)) return;
    const bool is_whole = a == b && 2 * from.area > (1 - 1e-5) * shapes_[a].area;
    join(a, b, motion, is_whole);
  }

  void find_partner(Index patch) {
    std::vector<Index> candidates;
    for (Index other = 0; other < count_of(conditions_); ++other) {
      if (other != patch && is_free(other) && accepts(patch, other) && accepts(other, patch)) {
        candidates.push_back(other);
      }
    }
    const std::string& partner = given(patch).partner;
    if (candidates.empty()) {
      return refuse(patch,
                    partner.empty()
                        ? "is periodic, but has no partner. Name the other side with `partner`."
                        : fmt::format("has the partner {}, which must be another periodic boundary "
                                      "with no other partner.",
                                      in_quotes(partner)));
    }
    const auto narrow_to = [&](auto suits) {
      if (candidates.size() == 1) return;
      candidates.erase(std::partition(candidates.begin(), candidates.end(), suits),
                       candidates.end());
    };
    narrow_to([&](Index other) { return lies_opposite(patch, other); });
    narrow_to([&](Index other) { return lie_alike_in_families(patch, other); });
    if (candidates.size() == 1) return join(patch, candidates.front(), std::nullopt);
    refuse(patch,
           "could have several partners. Name one boundary with `partner`, or give the "
           "`translation` or `rotation_angle`.");
    complaints_.raise();
  }

  bool lies_opposite(Index patch, Index other) {
    const PatchShape& a = shapes_[patch];
    const PatchShape& b = shapes_[other];
    const std::optional<Motion> motion = motion_given(patch, other);
    return std::abs(a.area - b.area) +
                   norm(motion.value_or(Motion{}).turned(a.outward) + b.outward) <
               1e-3 * a.area &&
           (!motion || norm(motion->moved(a.centre()) - b.centre()) < reach_of(patch));
  }

  /// Whether the shift from the one's family to the other's carries the one onto the other.
  bool lie_alike_in_families(Index patch, Index other) const {
    if (mesh_.patch_families[patch].empty() || mesh_.patch_families[other].empty()) return false;
    return norm(offset_in_family(patch) - offset_in_family(other)) < reach_of(patch);
  }

  Point offset_in_family(Index patch) const {
    SurfaceSums family;
    for (Index other = 0; other < count_of(shapes_); ++other) {
      if (mesh_.patch_families[other] != mesh_.patch_families[patch]) continue;
      family.area += shapes_[other].area;
      family.moment += shapes_[other].moment;
    }
    return shapes_[patch].centre() - family.centre();
  }

  /// How far a patch's centre may miss its partner's.
  double reach_of(Index patch) const {
    return 1e-2 * std::pow(shapes_[patch].area, 1.0 / (mesh_.dimension - 1));
  }

  Point vector_of(Index patch, const char* key, const Coordinates& coordinates) {
    const Point vector = point_of(coordinates);
    const std::string fault = fault_in_vector(coordinates.size(), vector.z != 0, mesh_.dimension);
    if (!fault.empty())
      complaints_.add(conditions_[patch].place, fmt::format("`{}` {}", key, fault));
    return vector;
  }

  /// What either side says, turned round if need be so that it carries `from` onto `to`.
  std::optional<Motion> motion_given(Index from, Index to) {
    const Index patch = given(from).has_motion() ? from : to;
    const PeriodicSide& side = given(patch);
    if (!side.has_motion()) return std::nullopt;
    Motion motion;
    if (side.rotation_angle) {
      const Point axis = side.rotation_axis.empty() ? Point{0, 0, 1} : point_of(side.rotation_axis);
      if (norm(axis) == 0 || (mesh_.dimension == 2 && (axis.x != 0 || axis.y != 0))) {
        refuse(patch, "needs a `rotation_axis` that is not zero, and in 2D is [0, 0, 1].");
        return std::nullopt;
      }
      motion = Motion::about(axis / norm(axis),
                             vector_of(patch, "rotation_centre", side.rotation_centre),
                             *side.rotation_angle * M_PI / 180);
    }
    motion.shift += vector_of(patch, "translation", side.translation);
    const auto miss = [&](const Motion& tried) {
      return norm(tried.moved(shapes_[from].centre()) - shapes_[to].centre());
    };
    return miss(motion) <= miss(motion.inverse()) ? motion : motion.inverse();
  }

  void join(Index a, Index b, const std::optional<Motion>& from_mesh, bool takes_given = true) {
    const std::optional<Motion> motion = takes_given ? motion_given(a, b) : std::nullopt;
    joins_.push_back({a, b, motion ? motion : from_mesh});
    is_settled_[a] = is_settled_[b] = true;
  }

  const Mesh& mesh_;
  const std::vector<BoundaryCondition>& conditions_;
  std::vector<PatchShape> shapes_;
  std::vector<bool> is_settled_;
  std::vector<PeriodicJoin> joins_;
  Complaints complaints_;
};

}  // namespace

std::vector<std::string> declared_partners(const Mesh& mesh, Index patch) {
  std::vector<std::string> names;
  for (const PeriodicPair& pair : mesh.periodic_pairs) {
    if (pair.first_patch != patch && pair.second_patch != patch) continue;
    const std::string name =
        in_quotes(mesh.patch_names[pair.first_patch + pair.second_patch - patch]);
    if (std::find(names.begin(), names.end(), name) == names.end()) names.push_back(name);
  }
  return names;
}

std::vector<PeriodicJoin> join_periodic_boundaries(
    Mesh& mesh, const std::vector<BoundaryCondition>& conditions) {
  const auto first = std::find_if(conditions.begin(), conditions.end(), [](const auto& condition) {
    return condition.kind == BoundaryKind::periodic;
  });
  if (first == conditions.end()) return {};
  std::vector<PeriodicJoin> joins = Pairing(mesh, conditions).joins();
  try {
    join_periodic(mesh, joins);
  } catch (const InputError& error) {
    throw InputError(first->place + ": " + error.what());
  }
  for (std::size_t k = 0; k < joins.size(); ++k) joins[k].motion = mesh.motions[k];
  return joins;
}

}  // namespace taiflow
