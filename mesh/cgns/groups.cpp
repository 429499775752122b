#include "mesh/cgns/groups.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <set>
#include <utility>

namespace taiflow {
namespace {

/// Gmsh makes a family of each geometric entity, and names the physical group within that family.
std::map<std::string, std::string> wider_families(const CgnsNode& base) {
  std::map<std::string, std::string> wider;
  for (const CgnsNode& family : base.children("Family_t")) {
    const std::string name = family.child_text("FamilyName_t");
    if (!name.empty()) wider[family.name()] = name;
  }
  return wider;
}

/// With the `suffix` "Donor", the far side of a connection.
std::optional<PointSet> point_set_of(const CgnsNode& node, const char* suffix = "") {
  for (const std::string kind : {"Point", "Element"}) {
    const auto range = node.find("IndexRange_t", kind + "Range" + suffix);
    const auto list = node.find("IndexArray_t", kind + "List" + suffix);
    if (!range && !list) continue;
    std::string location = node.child_text("GridLocation_t");
    if (location.empty() || location == "Vertex")
      location = kind == "Point" ? "Vertex" : "FaceCenter";
    return PointSet{node, location, range.has_value(), range ? *range : *list};
  }
  return std::nullopt;
}

Point vector_in(const CgnsNode& periodic, const char* name) {
  const auto array = periodic.find("DataArray_t", name);
  std::vector<double> values = array ? array->values<double>() : std::vector<double>();
  values.resize(3);
  const Point vector = {values[0], values[1], values[2]};
  if (!std::isfinite(norm(vector))) periodic.refuse(fmt::format("has no finite {}", name));
  return vector;
}

/// The unit stated nearest to the angles holds. Where none is, more than a turn means degrees.
Point rotation_angles(const CgnsNode& periodic, const CgnsNode& zone, const CgnsNode& base) {
  constexpr std::size_t name_length = 32;
  const auto array = periodic.find("DataArray_t", "RotationAngle");
  if (!array) return {};
  Point angles = vector_in(periodic, "RotationAngle");
  if (array->size() < 3) angles = {0, 0, angles.x + angles.y};  // A plane turns only about z.
  for (const CgnsNode& node : {*array, periodic, zone, base}) {
    const auto units = node.find("DimensionalUnits_t");
    const std::string unit = units ? units->text(4 * name_length, name_length) : "";
    if (unit == "Radian") return angles;
    if (unit == "Degree") return M_PI / 180 * angles;
  }
  return norm(angles) > 2 * M_PI ? M_PI / 180 * angles : angles;
}

bool are_opposite(const PeriodicPair& a, const PeriodicPair& b) {
  const auto cancel = [](const Point& p, const Point& q) { return norm(p + q) <= 1e-5 * norm(p); };
  return cancel(a.translation, b.translation) && cancel(a.rotation_angles, b.rotation_angles);
}

class GroupReader {
 public:
  GroupReader(const CgnsNode& base, const std::vector<std::unique_ptr<Zone>>& zones, Share share,
              ElementMesh& mesh)
      : base_(base),
        nodes_(base.children("Zone_t")),
        zones_(zones),
        share_(share),
        mesh_(mesh),
        wider_families_(wider_families(base)) {}

  void read(Index zone) {
    for (const CgnsNode& conditions : nodes_[zone].children("ZoneBC_t")) {
      for (const CgnsNode& condition : conditions.children("BC_t")) {
        add(condition, condition.text(), Claim::condition, zone);
      }
    }
    for (const CgnsNode& connections : nodes_[zone].children("ZoneGridConnectivity_t")) {
      for (const char* label : {"GridConnectivity1to1_t", "GridConnectivity_t"}) {
        for (const CgnsNode& node : connections.children(label)) add_connection(node, zone);
      }
    }
  }

  /// Zones often share a boundary by name. Where they mean different things by one name, as shown
  /// by its family, its type or its periodicity, each gets its zone's name in front.
  void separate_namesakes() {
    for (const auto& [group, zone] : zone_of_group_) {
      std::string& name = mesh_.groups[group].name;
      if (meanings_[name].size() > 1) name = fmt::format("{}/{}", nodes_[zone].name(), name);
    }
  }

  /// The far side of a connection is the one that it lists, or else the connection that leads back.
  void pair_periodic_sides() {
    for (const PeriodicSide& side : sides_) {
      PeriodicPair pair = side.pair;
      const auto far = point_set_of(side.node, "Donor");
      if (far && side.donor < count_of(zones_)) {
        FaceGroup group = {
            mesh_.groups[pair.first_patch].name + "_donor", "", {}, {}, Claim::periodic_donor};
        zones_[side.donor]->select(*far, share_, group);
        pair.second_patch = count_of(mesh_.groups);
        mesh_.groups.push_back(std::move(group));
      } else {
        const auto back = std::find_if(sides_.begin(), sides_.end(), [&](const PeriodicSide& s) {
          return &s != &side && s.zone == side.donor && are_opposite(s.pair, pair);
        });
        if (back == sides_.end()) continue;
        pair.second_patch = back->pair.first_patch;
      }
      mesh_.periodic_pairs.push_back(pair);
    }
  }

 private:
  struct PeriodicSide {
    CgnsNode node;
    Index zone;
    Index donor;
    PeriodicPair pair;
  };

  /// Faces that coincide are joined later. The others keep the name of their connection.
  void add_connection(const CgnsNode& node, Index zone) {
    const auto properties = node.find("GridConnectivityProperty_t");
    const auto periodic = properties ? properties->find("Periodic_t") : std::nullopt;
    if (!periodic) {
      add(node, "", Claim::label, zone);
      return;
    }
    const PeriodicPair pair = {count_of(mesh_.groups), 0, vector_in(*periodic, "Translation"),
                               vector_in(*periodic, "RotationCenter"),
                               rotation_angles(*periodic, nodes_[zone], base_)};
    std::string meaning;
    for (const Point& p : {pair.translation, pair.rotation_angles}) {
      meaning += fmt::format("{:.5g} {:.5g} {:.5g} ", p.x + 0.0, p.y + 0.0, p.z + 0.0);
    }
    if (!add(node, meaning, Claim::periodic, zone)) return;
    const std::string path = node.text();  // ZONE or BASE/ZONE.
    const auto donor = std::find_if(nodes_.begin(), nodes_.end(), [&](const CgnsNode& other) {
      return other.name() == path.substr(path.rfind('/') + 1);
    });
    sides_.push_back({node, zone, static_cast<Index>(donor - nodes_.begin()), pair});
  }

  bool add(const CgnsNode& source, const std::string& type, Claim claim, Index zone) {
    const std::optional<PointSet> set = point_set_of(source);
    if (!set) return false;
    FaceGroup group = {source.name(), source.child_text("FamilyName_t"), {}, {}, claim};
    if (wider_families_.count(group.family) > 0) group.family = wider_families_[group.family];
    zones_[zone]->select(*set, share_, group);
    if (share_.is_whole() && group.faces.size() == 0 && group.points.empty()) return false;
    const bool by_type = group.family.empty() || claim == Claim::periodic;
    meanings_[group.name].insert(by_type ? type : group.family);
    zone_of_group_.emplace_back(count_of(mesh_.groups), zone);
    mesh_.groups.push_back(std::move(group));
    return true;
  }

  const CgnsNode& base_;
  std::vector<CgnsNode> nodes_;
  const std::vector<std::unique_ptr<Zone>>& zones_;
  Share share_;
  ElementMesh& mesh_;
  std::map<std::string, std::string> wider_families_;
  std::map<std::string, std::set<std::string>> meanings_;
  std::vector<std::pair<Index, Index>> zone_of_group_;
  std::vector<PeriodicSide> sides_;
};

}  // namespace

void read_groups(const CgnsNode& base, const std::vector<std::unique_ptr<Zone>>& zones, Share share,
                 ElementMesh& mesh) {
  GroupReader reader(base, zones, share, mesh);
  for (Index zone = 0; zone < count_of(zones); ++zone) reader.read(zone);
  reader.separate_namesakes();
  reader.pair_periodic_sides();
}

}  // namespace taiflow
