"""Viscous stress on curved and sliding boundaries, thin wedges, thin curved cells and slivers."""

from pathlib import Path

import numpy as np
import pytest
from conftest import either_rank_count

GEOMETRY = Path(__file__).parents[2] / "tools" / "comparison" / "geometry"

# Between cylinders or spheres of radius 1 and 2.
SHELL = """SetFactory("OpenCASCADE"); {shape}(1) = {{0, 0, 0, 2}}; {shape}(2) = {{0, 0, 0, 1}};
BooleanDifference(3) = {{{body}{{1}}; Delete;}}{{{body}{{2}}; Delete;}};
inner[] = {side} In BoundingBox{{-1.1, -1.1, -1.1, 1.1, 1.1, 1.1}};
outer[] = Abs(Boundary{{{body}{{3}};}}); outer[] -= {{inner[]}};
Physical {side}("inner") = {{inner[]}}; Physical {side}("outer") = {{outer[]}};
Physical {body}(1) = {{3}}; Mesh.MeshSizeMax = {size};
"""
TRIANGLE_RING = SHELL.format(shape="Disk", body="Surface", side="Curve", size=0.06)
SPHERES = SHELL.format(shape="Sphere", body="Volume", side="Surface", size=0.14)

# The same ring as one row of cells between periodic sides.
SECTOR = """Point(1) = {1, 0, 0}; Point(2) = {2, 0, 0}; Line(1) = {1, 2}; Transfinite Curve{1} = 33;
e[] = Extrude {{0, 0, 1}, {0, 0, 0}, Pi / 60} {Curve{1}; Layers{1}; Recombine;};
Physical Curve("inner") = {Abs(e[3])}; Physical Curve("outer") = {Abs(e[2])};
Physical Curve("back") = {1}; Physical Curve("front") = {e[0]}; Physical Surface(1) = {e[1]};
"""
PERIODIC_SIDES = 'boundary.back = {type = "periodic", partner = "front"}\n'

ROTOR = """mesh.file = "mesh.msh"
fluid = {kinematic_viscosity = 0.5, density = 3}
boundary.inner = {type = "wall", velocity = ["-y", "x", 0]}
boundary.outer.type = "wall"
"""
RINGS = {"triangles": (TRIANGLE_RING, ""), "sector": (SECTOR, PERIODIC_SIDES)}
COUETTE_SHEAR = 1.5 * 8 / 3  # On the inner cylinder.


def set_up_rotor(work, geometry, sides=""):
    work.gmsh(geometry)
    work.write_case(ROTOR + sides)


@either_rank_count
@pytest.mark.parametrize("ring", RINGS)
def test_couette_flow_has_equal_and_opposite_torques(work, ring, ranks):
    set_up_rotor(work, *RINGS[ring])
    work.run(ranks=ranks)
    inner, outer = (work.summary()["boundaries"][name] for name in ("inner", "outer"))
    expected = COUETTE_SHEAR * inner["area"]
    assert inner["torque"][2] == pytest.approx(-expected, rel=0.005)
    assert outer["torque"][2] == pytest.approx(expected, rel=0.005)
    shear = work.read_boundary_array("inner", "wall_shear")
    assert np.linalg.norm(shear, axis=1).mean() == pytest.approx(COUETTE_SHEAR, rel=0.005)


@either_rank_count
@pytest.mark.parametrize("ring", RINGS)
@pytest.mark.parametrize("rotor, slip", [("inner", "outer"), ("outer", "inner")])
def test_fluid_rotates_rigidly_along_a_curved_symmetry_boundary(work, ring, rotor, slip, ranks):
    work.gmsh(RINGS[ring][0])
    work.write_case(
        ROTOR.replace("inner", "ROTOR").replace('outer.type = "wall"', f'{slip}.type = "symmetry"')
        .replace("ROTOR", rotor) + RINGS[ring][1])
    work.run(ranks=ranks)
    summary = work.summary()
    assert summary["kinetic_energy"] == pytest.approx(1.25, rel=0.005)
    for boundary in (summary["boundaries"][name] for name in (rotor, slip)):
        assert abs(boundary["torque"][2]) < 0.005 * COUETTE_SHEAR * boundary["area"]


@either_rank_count
def test_a_sphere_spins_the_fluid_within_a_slip_wall_without_torque(work, ranks):
    set_up_rotor(work, SPHERES)
    work.run("boundary.outer.type=symmetry", ranks=ranks)
    summary = work.summary()
    assert summary["kinetic_energy"] == pytest.approx(31 / 35, rel=0.02)
    torque_within_a_wall = 8 * np.pi * 1.5 * 8 / 7
    assert abs(summary["boundaries"]["inner"]["torque"][2]) < 0.01 * torque_within_a_wall


@pytest.mark.parametrize("shape", ["triangles", "tetrahedra"])
def test_a_flat_lid_and_its_cavity_bear_opposite_forces(work, shape):
    work.cavity(shape=shape)
    work.run()
    lid, walls = (work.summary()["boundaries"][name]["force"] for name in ("lid", "walls"))
    assert lid == pytest.approx(-np.array(walls), abs=1e-4 * abs(lid[0]))


WEDGE = """Point(1) = {0, 0, 0}; Point(2) = {5, 0, 0}; Point(3) = {5, 0.5, 0};
Point(4) = {0, 0.5, 0}; Line(1) = {1, 2}; Line(2) = {2, 3}; Line(3) = {3, 4}; Line(4) = {4, 1};
Curve Loop(1) = {1:4}; Plane Surface(1) = {1}; Transfinite Curve{1, 3} = 51;
Transfinite Curve{2, 4} = 21; Transfinite Surface{1}; Recombine Surface{1};
Rotate {{0, 0, 1}, {0, 0, 0}, tilt} {Surface{1};}
e[] = Extrude {{Cos(tilt), Sin(tilt), 0}, {0, 0, 0}, degrees * Pi / 180} {
  Surface{1}; Layers{1}; Recombine;};
Physical Surface("front") = {1}; Physical Surface("back") = {e[0]};
Physical Surface("outlet") = {e[2]}; Physical Surface("walls") = {e[3]};
Physical Surface("inlet") = {e[4]}; Physical Volume(1) = {e[1]};
"""
PIPE_FLOW = """mesh.file = "mesh.msh"
fluid.kinematic_viscosity = 0.01
boundary.inlet = {type = "inlet", speed = 1, profile = "developed"}
boundary.outlet.type = "outlet"
boundary.walls.type = "wall"
"""


@either_rank_count
@pytest.mark.parametrize("degrees, tilt", [(1, 0), (0.1, 0.6), (5, 0)])
def test_a_wedge_between_symmetry_planes_converges_like_a_periodic_one(work, degrees, tilt, ranks):
    work.gmsh(f"degrees = {degrees}; tilt = {tilt};\n" + WEDGE)
    work.write_case(PIPE_FLOW + PERIODIC_SIDES)
    work.run(ranks=ranks, out="periodic")
    work.write_case(PIPE_FLOW + 'boundary."*".type = "symmetry"\n')
    work.run(ranks=ranks)
    summary = work.summary()
    assert summary["pressure_drop"] == pytest.approx(1.6, rel=0.01)
    assert summary["iterations"] <= 2 * work.summary("periodic")["iterations"]


BEARING = """c = 0.001; e = 0.5 * c; Point(9) = {0, 0, 0}; Point(10) = {e, 0, 0};
For k In {1:4}
  Point(k) = {Cos(k * Pi / 2), Sin(k * Pi / 2), 0};
  Point(k + 4) = {e + (1 + c) * Cos(k * Pi / 2), (1 + c) * Sin(k * Pi / 2), 0};
EndFor
For k In {1:4}
  Circle(k) = {k, 9, k % 4 + 1}; Circle(k + 4) = {k + 4, 10, k % 4 + 5}; Line(k + 8) = {k, k + 4};
EndFor
For k In {1:4}
  Curve Loop(k) = {k + 8, k + 4, -(k % 4 + 9), -k}; Plane Surface(k) = {k};
EndFor
Transfinite Curve{1:8} = around / 4 + 1; Transfinite Curve{9:12} = across + 1;
Transfinite Surface{1:4};
Recombine Surface{1:4};
Physical Curve("inner") = {1:4}; Physical Curve("outer") = {5:8}; Physical Surface(1) = {1:4};
"""


def compute_bearing_error(work, around, across, ranks):
    """Against Sommerfeld's load for an eccentricity of 0.5."""
    set_up_rotor(work, f"around = {around}; across = {across};" + BEARING)
    work.run(ranks=ranks)
    expected = 12 * np.pi * 1.5 * 1e6 * 0.5 / (2.25 * np.sqrt(0.75))
    return abs(work.summary()["boundaries"]["inner"]["force"][1] / expected + 1)


@either_rank_count
def test_a_journal_bearing_bears_its_load_better_with_each_refinement(work, ranks):
    sizes = [(64, 12), (128, 12), (256, 12), (256, 24)]
    errors = [compute_bearing_error(work, *size, ranks) for size in sizes]
    assert errors == sorted(errors, reverse=True)
    assert errors[0] < 0.02 and errors[-1] < 0.005


@either_rank_count
@pytest.mark.parametrize("options", ["n = 5; Mesh.Optimize = 0;", "n = 4;"])
def test_slivers_and_needles_do_not_stop_convergence(work, options, ranks):
    """Unless it optimises them away, Gmsh leaves tetrahedra with next to no volume. A narrow core
    gets needles."""
    work.gmsh(options + "\n" + (GEOMETRY / "pipe-hybrid.geo").read_text())
    work.write_case(PIPE_FLOW)
    work.run("solver.max_iterations=100", ranks=ranks)
    assert work.summary()["pressure_drop"] == pytest.approx(2.56, rel=0.04)
