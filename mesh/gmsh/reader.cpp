#include "mesh/gmsh/reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>
#include <tuple>
#include <utility>

#include "mesh/elements/numbering.hpp"
#include "mesh/elements/storage.hpp"
#include "mesh/gmsh/element_types.hpp"
#include "mesh/gmsh/scanner.hpp"

namespace taiflow {
namespace {

/// The dimension and the tag of a geometric entity or of a physical group.
using Tag = std::pair<int, int>;

class GmshReader {
 public:
  explicit GmshReader(const std::string& path) : in_(path) {}

  ElementMesh read() {
    in_.skip_past("$MeshFormat");
    read_format();
    for (std::string title = in_.line(); !title.empty(); title = in_.line()) {
      if (title[0] != '$') in_.refuse("expected the title of a section");
      const std::string end = "$End" + title.substr(1);
      in_.set_binary(is_binary_);
      if (read_section(title)) {
        in_.expect_line(end);
      } else {
        in_.skip_past(end);
      }
    }
    return assemble();
  }

 private:
  void read_format() {
    const double version = in_.real();
    is_binary_ = in_.integer() != 0;
    const std::string width = in_.line();
    is_version_2_ = version >= 2 && version < 3;
    if ((!is_version_2_ && version != 4.1) || (is_binary_ && width != "8")) {
      in_.refuse(fmt::format("this variant of Gmsh's format {} cannot be read", version),
                 "save the mesh with -format msh41, as text");
    }
    in_.set_binary(is_binary_);
    if (is_binary_ && in_.integer() != 1) {
      in_.refuse("the file has the byte order of another machine", "save the mesh as text");
    }
    in_.expect_line("$EndMeshFormat");
  }

  /// Returns whether the section is one that matters.
  bool read_section(const std::string& title) {
    if (title == "$PartitionedEntities") {
      in_.refuse("the mesh is partitioned", "save it whole: taiflow partitions it when it starts");
    }
    if (title == "$PhysicalNames") {
      read_names();
    } else if (title == "$Entities") {
      read_entities();
    } else if (title == "$Nodes") {
      number_points(is_version_2_ ? read_nodes_2() : read_nodes_4());
    } else if (title == "$Elements") {
      is_version_2_ ? read_elements_2() : read_elements_4();
    } else {
      return false;
    }
    return true;
  }

  /// A count that is text on a line of its own, even in a binary file.
  Index count_line() { return in_.checked_count(std::strtoll(in_.line().c_str(), nullptr, 10)); }
  Index count() { return in_.checked_count(in_.size()); }
  Point point() { return {in_.real(), in_.real(), in_.real()}; }
  void skip_reals(int reals) {
    for (int k = 0; k < reals; ++k) in_.real();
  }
  std::vector<int> integers(Index length) {
    std::vector<int> values(length);
    for (int& value : values) value = in_.integer();
    return values;
  }

  void read_names() {
    in_.set_binary(false);
    for (Index left = count_line(); left > 0; --left) {
      const Tag group = {in_.integer(), in_.integer()};
      const std::string quoted = in_.line();
      if (quoted.size() > 2) names_[group] = quoted.substr(1, quoted.size() - 2);
    }
  }

  void read_entities() {
    const std::array<Index, 4> counts = {count(), count(), count(), count()};
    for (int dimension = 0; dimension < 4; ++dimension) {
      for (Index k = 0; k < counts[dimension]; ++k) {
        const Tag entity = {dimension, in_.integer()};
        skip_reals(dimension == 0 ? 3 : 6);  // Its position or its box.
        groups_of_entity_[entity] = integers(count());
        if (dimension > 0) integers(count());  // The entities that bound it.
      }
    }
  }

  /// Version 4.1 starts with the number of blocks, the number of items and their range of tags.
  Index block_count() {
    const Index blocks = count();
    for (int k = 0; k < 3; ++k) in_.size();
    return blocks;
  }

  /// These two return the tags of the points.
  std::vector<GlobalId> read_nodes_2() {
    std::vector<GlobalId> tags(count_line());
    reserve_large(mesh_.points, tags.size());
    for (GlobalId& tag : tags) {
      tag = in_.integer();
      mesh_.points.push_back(point());
    }
    return tags;
  }

  std::vector<GlobalId> read_nodes_4() {
    std::vector<GlobalId> tags;
    for (Index blocks = block_count(); blocks > 0; --blocks) {
      const Tag entity = {in_.integer(), in_.integer()};
      const int parameters = in_.integer() != 0 ? entity.first : 0;
      const Index nodes = count();
      std::generate_n(extend(tags, nodes), nodes, [&] { return in_.size(); });
      std::generate_n(extend(mesh_.points, nodes), nodes, [&] {
        const Point at = point();
        skip_reals(parameters);
        return at;
      });
    }
    return tags;
  }

  void number_points(std::vector<GlobalId> tags) {
    if (tags.size() != mesh_.points.size()) in_.refuse("the file has more than one list of nodes");
    if (!std::is_sorted(tags.begin(), tags.end())) {
      std::vector<std::pair<GlobalId, Point>> nodes;
      for (std::size_t k = 0; k < tags.size(); ++k) nodes.emplace_back(tags[k], mesh_.points[k]);
      std::sort(nodes.begin(), nodes.end(), [](auto& a, auto& b) { return a.first < b.first; });
      for (std::size_t k = 0; k < tags.size(); ++k) std::tie(tags[k], mesh_.points[k]) = nodes[k];
    }
    if (std::adjacent_find(tags.begin(), tags.end()) != tags.end() ||
        (!tags.empty() && tags[0] < 0)) {
      in_.refuse("the nodes have negative or repeated tags");
    }
    point_numbering_ = Numbering(std::move(tags));
  }

  /// Version 2.2 lists an element again for each physical group that its entity is in.
  void read_elements_2() {
    std::map<Tag, int> first_group_of_entity;
    std::vector<int> group(1);
    for (Index left = count_line(); left > 0;) {
      // As text each element has its own type and tag count. In binary, a run shares them.
      if (!is_binary_) in_.integer();
      const GmshElementType* type = type_of(in_.integer());
      const Index run = is_binary_ ? in_.checked_count(in_.integer()) : 1;
      const Index tag_count = in_.checked_count(in_.integer());
      for (Index k = 0; k < run; ++k, --left) {
        if (is_binary_) in_.integer();
        std::array<int, 3> tags{};
        for (Index t = 0; t < tag_count; ++t) tags[std::min(t, 2)] = in_.integer();
        group.assign(tags[0] != 0 ? 1 : 0, tags[0]);
        const Tag entity = {type != nullptr ? facts_of(type->shape).dimension : 0, tags[1]};
        const bool is_repeat =
            tags[1] != 0 &&
            first_group_of_entity.try_emplace(entity, tags[0]).first->second != tags[0];
        read_element(type, group, is_repeat);
      }
    }
  }

  void read_elements_4() {
    for (Index blocks = block_count(); blocks > 0; --blocks) {
      const Tag entity = {in_.integer(), in_.integer()};
      const GmshElementType* type = type_of(in_.integer());
      const std::vector<int>& groups = groups_of_entity_[entity];
      for (Index left = count(); left > 0; --left) {
        in_.size();
        read_element(type, groups, false);
      }
    }
  }

  /// Null for a lone point.
  const GmshElementType* type_of(int code) {
    if (code == gmsh_point_code) return nullptr;
    for (const GmshElementType& type : gmsh_element_types) {
      if (type.code != code) continue;
      if (type.points > facts_of(type.shape).corners) is_high_order_ = true;
      return &type;
    }
    in_.refuse(fmt::format("elements of type {} cannot be read", code), "mesh with -order 1");
  }

  void read_element(const GmshElementType* type, const std::vector<int>& groups, bool is_repeat) {
    std::array<Index, 8> corners{};
    for (int k = 0; k < (type != nullptr ? type->points : 1); ++k) {
      const GlobalId tag = is_version_2_ ? in_.integer() : in_.size();
      const Index place = point_numbering_.place_of(tag);
      if (place == Numbering::absent) {
        in_.refuse(fmt::format("an element refers to node {}, which is not in the file", tag));
      }
      if (k < count_of(corners)) corners[k] = place;
    }
    if (type == nullptr) return;
    const int dimension = facts_of(type->shape).dimension;
    if (!is_repeat) elements_[dimension].add(type->shape, corners.data());
    if (dimension == 3) return;
    for (const int group : groups) {
      group_elements_[{dimension, std::abs(group)}].add(type->shape, corners.data());
    }
  }

  ElementMesh assemble() {
    mesh_.dimension = elements_[3].size() > 0 ? 3 : 2;
    mesh_.cells = std::move(elements_[mesh_.dimension]);
    for (auto& [group, faces] : group_elements_) {
      if (group.first != mesh_.dimension - 1) continue;
      const std::string& name = names_.emplace(group, std::to_string(group.second)).first->second;
      mesh_.groups.push_back({name, "", std::move(faces), {}});
    }
    if (is_high_order_) mesh_.note(high_order_note);
    return std::move(mesh_);
  }

  GmshScanner in_;
  bool is_binary_ = false;
  bool is_version_2_ = false;
  bool is_high_order_ = false;
  ElementMesh mesh_;
  Numbering point_numbering_;
  std::map<Tag, std::string> names_;
  std::map<Tag, std::vector<int>> groups_of_entity_;
  std::array<ElementList, 4> elements_;  ///< By dimension.
  std::map<Tag, ElementList> group_elements_;
};

}  // namespace

ElementMesh read_gmsh(const std::string& path) {
  return GmshReader(path).read();
}

}  // namespace taiflow
