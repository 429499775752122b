#include "solver/flow/state_transfer.hpp"

#include <algorithm>
#include <string>

namespace taiflow {
namespace {

const char* const precision_name = "precision bits";

/// `width` numbers from the `first` of each cell's record, as the user's less `level` over `size`.
struct Layout {
  std::string name;
  int first;
  int width;
  double level;
  double size;
  Point gradient{};  ///< Of a linear field that the solver's lacks, in its units.

  double get_level(const Grid& grid, Index cell) const {
    if (dot(gradient, gradient) == 0) return level;
    return level + size * dot(gradient, vector_at(grid.forces.centre, cell));
  }
};

/// Calls `visit(layout, array)` for each field by cell.
template <class Real, class Visit>
void for_each_cell_field(const Fields<Real>& fields, const Equations& equations, Visit visit) {
  const auto with_past = [&](const auto& unknown, const Layout& now) {
    visit(now, unknown.state);
    if (!equations.flow().in_time) return;
    Layout past = now;
    past.name = "previous " + now.name;
    visit(past, unknown.previous);
    past.name = "earlier " + now.name;
    visit(past, unknown.earlier);
  };
  const Units& units = equations.flow().units;
  with_past(fields, {"velocity", 0, 3, 0, units.speed});
  with_past(fields, {"pressure", 3, 1, units.pressure_level, units.pressure(),
                     equations.grid().forces.hydrostatic_gradient});
  for (std::size_t s = 0; s < fields.scalars.size(); ++s) {
    const ScalarUnit& unit = units.scalars[s];
    with_past(fields.scalars[s], {unit.name, 0, 1, unit.level, unit.size});
  }
}

/// Calls `visit(name, array)` for each field by face.
template <class Real, class Visit>
void for_each_face_field(const Fields<Real>& fields, const Equations& equations, Visit visit) {
  if (!equations.flow().in_time) return;
  visit("previous damping", fields.damping.previous);
  visit("earlier damping", fields.damping.earlier);
}

/// One of a cell's faces.
struct Side {
  Index cell;
  float height;
  Index face;  ///< Interior faces come first, and then the boundary's.
  int sign;    ///< Of a flux out of the cell.
  int place = 0;
};

/// Faces have no numbers that outlast a partition. So a cell stores the values of its own faces, in
/// order of how far their spans reach in a direction that is in line with no mesh.
std::vector<Side> sides_of_cells(const Grid& grid) {
  const auto height = [](const Point& span) {
    return static_cast<float>(dot(span, {0.7416, 0.5477, 0.3873}));
  };
  std::vector<Side> sides;
  const Stencil& ends = grid.face_cells();
  for (Index face = 0; face < ends.items(); ++face) {
    if (grid.faces.conductance[face] == 0) continue;
    const Point slant = grid.faces.slant.size() > 0 ? vector_at(grid.faces.slant, face) : Point{};
    const Point span = (vector_at(grid.faces.area, face) - slant) / grid.faces.conductance[face];
    const Index second = ends.target(ends.entry(face, 1));
    sides.push_back({ends.target(ends.entry(face, 0)), height(span), face, 1});
    if (second < grid.cell_count()) sides.push_back({second, height(-span), face, -1});
  }
  const BoundaryFaces& boundary = grid.boundary;
  for (Index f = 0; f < boundary.cells.items(); ++f) {
    if (boundary.open[f] == 0) continue;
    sides.push_back({boundary.cells.target(boundary.cells.entry(f, 0)),
                     height(vector_at(boundary.span, f)), ends.items() + f, 1});
  }
  std::sort(sides.begin(), sides.end(), [](const Side& a, const Side& b) {
    return a.cell != b.cell ? a.cell < b.cell : a.height < b.height;
  });
  for (std::size_t s = 1; s < sides.size(); ++s) {
    if (sides[s].cell == sides[s - 1].cell) sides[s].place = sides[s - 1].place + 1;
  }
  return sides;
}

std::size_t place_in(const CellField& field, Index cell, int place) {
  return static_cast<std::size_t>(cell) * field.width + place;
}

std::string name_inflow_amplitude(const char* time_level, Index index) {
  return std::string(time_level) + " inflow amplitude " + std::to_string(index);
}

Index count_inflow_amplitudes(const Equations& equations) {
  return equations.flow().in_time ? inflow_mode_count * count_of(equations.grid().openings.list)
                                  : 0;
}

/// The amplitudes of the inflow modes that fit the velocity in the cells of each opening.
template <class Real>
std::vector<double> project_inflow(const Grid& grid, const Quads<Real>& state) {
  const GridOpenings& openings = grid.openings;
  std::vector<double> amplitudes(inflow_mode_count * openings.list.size());
  for (Index f = 0; f < grid.boundary.cells.items(); ++f) {
    const Index bin = openings.face_bin.target(openings.face_bin.entry(f, 0));
    const auto opening =
        std::partition_point(openings.list.begin(), openings.list.end(),
                             [&](const GridOpening& other) { return other.end_bin <= bin; });
    if (opening == openings.list.end()) continue;
    const Index cell = grid.boundary.cells.target(grid.boundary.cells.entry(f, 0));
    const double inflow = -dot(vector_at(state, cell), vector_at(grid.boundary.area, f));
    for (int k = 0; k < inflow_mode_count; ++k) {
      amplitudes[inflow_mode_count * (opening - openings.list.begin()) + k] +=
          openings.inflow_modes[k / 4](f, k % 4) * inflow / opening->area;
    }
  }
  grid.ranks().sum(amplitudes.data(), count_of(amplitudes));
  return amplitudes;
}

/// Takes the past of the inflow modes from `state` if it has that of these openings, and else from
/// the velocity.
template <class Real>
void write_inflow_amplitudes(const FlowState& state, const Equations& equations,
                             const Fields<Real>& fields) {
  const Index count = count_inflow_amplitudes(equations);
  if (count == 0) return;
  const bool is_stored = state.numbers.count(name_inflow_amplitude("previous", count - 1)) > 0 &&
                         state.numbers.count(name_inflow_amplitude("previous", count)) == 0;
  const auto write = [&](const char* time_level, const Quads<Real>& flow,
                         const Array<Real>& amplitudes) {
    const std::vector<double> fitted = project_inflow(equations.grid(), flow);
    for (Index k = 0; k < count; ++k) {
      amplitudes[k] = is_stored ? state.numbers.at(name_inflow_amplitude(time_level, k)) /
                                      equations.flow().units.speed
                                : fitted[k];
    }
  };
  const bool has_past = state.fields.count("previous velocity") > 0;
  write("previous", has_past ? fields.previous : fields.state, fields.inflow_amplitudes.previous);
  write("earlier", has_past ? fields.earlier : fields.state, fields.inflow_amplitudes.earlier);
}

}  // namespace

FlowState read_state(const Equations& equations) {
  const Grid& grid = equations.grid();
  const Index cells = grid.cell_count();
  const std::vector<Side> sides =
      equations.flow().in_time ? sides_of_cells(grid) : std::vector<Side>{};
  int most_sides = 1;
  for (const Side& side : sides) most_sides = std::max(most_sides, side.place + 1);
  most_sides = static_cast<int>(grid.ranks().max(most_sides));

  FlowState state;
  state.numbers[precision_name] = equations.is_single() ? 32 : 64;
  const auto add_field = [&](const std::string& name, int width) -> CellField& {
    return state.fields[name] = {width,
                                 std::vector<double>(static_cast<std::size_t>(cells) * width)};
  };
  equations.with_fields([&](const auto& fields) {
    for_each_cell_field(fields, equations, [&](const Layout& layout, const auto& array) {
      CellField& field = add_field(layout.name, layout.width);
      for (Index cell = 0; cell < cells; ++cell) {
        for (int c = 0; c < layout.width; ++c) {
          field.values[place_in(field, cell, c)] =
              layout.get_level(grid, cell) + layout.size * array(cell, layout.first + c);
        }
      }
    });
    for_each_face_field(fields, equations, [&](const char* name, const auto& array) {
      CellField& field = add_field(name, most_sides);
      for (const Side& side : sides) {
        field.values[place_in(field, side.cell, side.place)] =
            side.sign * equations.flow().units.flux() * array[side.face];
      }
    });
    for (Index k = 0; k < count_inflow_amplitudes(equations); ++k) {
      const double speed = equations.flow().units.speed;
      state.numbers[name_inflow_amplitude("previous", k)] =
          speed * fields.inflow_amplitudes.previous[k];
      state.numbers[name_inflow_amplitude("earlier", k)] =
          speed * fields.inflow_amplitudes.earlier[k];
    }
  });
  return state;
}

void write_state(const FlowState& state, Equations& equations) {
  const auto precision = state.numbers.find(precision_name);
  if (precision != state.numbers.end() && precision->second > 32) equations.raise_precision();
  const Grid& grid = equations.grid();
  equations.with_fields([&](const auto& fields) {
    for_each_cell_field(fields, equations, [&](const Layout& layout, const auto& array) {
      if (state.fields.count(layout.name) == 0) return;
      const CellField& field = state.fields.at(layout.name);
      for (Index cell = 0; cell < grid.cell_count(); ++cell) {
        for (int c = 0; c < layout.width; ++c) {
          array(cell, layout.first + c) =
              (field.values[place_in(field, cell, c)] - layout.get_level(grid, cell)) / layout.size;
        }
      }
    });
    std::vector<Side> sides;
    for_each_face_field(fields, equations, [&](const char* name, const auto& array) {
      if (state.fields.count(name) == 0) return;
      const CellField& field = state.fields.at(name);
      if (sides.empty()) sides = sides_of_cells(grid);
      for (const Side& side : sides) {
        if (side.sign < 0 || side.place >= field.width) continue;
        array[side.face] =
            field.values[place_in(field, side.cell, side.place)] / equations.flow().units.flux();
      }
    });
    write_inflow_amplitudes(state, equations, fields);
  });
}

}  // namespace taiflow
