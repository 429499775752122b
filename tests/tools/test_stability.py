"""A steady run finds the stable flow, or says that the real flow is unsteady."""

import re
from pathlib import Path

import pytest
from conftest import either_rank_count

SQUARE = """\
Point(1) = {0, 0, 0}; Point(2) = {1, 0, 0}; Point(3) = {1, 1, 0}; Point(4) = {0, 1, 0};
Line(1) = {1, 2}; Line(2) = {2, 3}; Line(3) = {3, 4}; Line(4) = {4, 1};
Curve Loop(1) = {1:4}; Plane Surface(1) = {1}; Physical Surface(1) = {1};
Transfinite Curve{1:4} = 33; Transfinite Surface{1}; Recombine Surface{1};
Physical Curve("bottom") = {1}; Physical Curve("top") = {3}; Physical Curve("sides") = {2, 4};
"""

# The Rayleigh number is the thermal expansion. Convection sets in at 2585.
HEATED_FROM_BELOW = """\
mesh.file = "mesh.msh"
fluid = {kinematic_viscosity = 0.71, thermal_conductivity = 1, reference_temperature = 0.5}
forces.gravity = [0, -0.71]
boundary.bottom = {type = "wall", temperature = 1}
boundary.top = {type = "wall", temperature = 0}
boundary.sides.type = "wall"
reference.length = 1
"""

EXPANSION_GEOMETRY = """\
Point(1) = {-3, -0.5, 0}; Point(2) = {0, -0.5, 0}; Point(3) = {0, -1.5, 0};
Point(4) = {40, -1.5, 0}; Point(5) = {40, -0.5, 0}; Point(6) = {40, 0.5, 0};
Point(7) = {40, 1.5, 0}; Point(8) = {0, 1.5, 0}; Point(9) = {0, 0.5, 0}; Point(10) = {-3, 0.5, 0};
For k In {1:10}
  Line(k) = {k, k % 10 + 1};
EndFor
Line(11) = {2, 9}; Line(12) = {2, 5}; Line(13) = {9, 6};
Curve Loop(1) = {1, 11, 9, 10}; Curve Loop(2) = {2, 3, 4, -12};
Curve Loop(3) = {12, 5, -13, -11}; Curve Loop(4) = {13, 6, 7, 8};
For k In {1:4}
  Plane Surface(k) = {k};
EndFor
Transfinite Curve{1, 2, 4:6, 8:11} = 11;
Transfinite Curve{3, 12, 13, -7} = 81 Using Progression 6^(1 / 80);
Transfinite Surface{1:4}; Recombine Surface{1:4}; Physical Surface(1) = {1:4};
Physical Curve("inlet") = {10}; Physical Curve("outlet") = {4:6};
Physical Curve("lower") = {1:3}; Physical Curve("upper") = {7:9};
"""

EXPANSION = """\
mesh.file = "mesh.msh"
boundary.inlet = {type = "inlet", speed = "1.5 - 6 * y^2"}
boundary.outlet.type = "outlet"
boundary."*".type = "wall"
"""

CASES = Path(__file__).parents[2] / "cases"


def write_heated_square(work):
    work.gmsh(SQUARE)
    work.write_case(HEATED_FROM_BELOW)


def write_steady_cylinder(work):
    """Writes the shedding cylinder's case on 3,456 cells, without its [time] table."""
    geometry = (CASES / "cylinder-steady/channel.geo").read_text()
    work.gmsh(re.sub(r"around = [^;]*;", "around = 24;", geometry), "channel")
    work.write_case((CASES / "cylinder-shedding/case.toml").read_text().split("[time]")[0])


def test_a_square_heated_from_below_convects_the_same_way_on_any_ranks(work):
    write_heated_square(work)
    shear_forces = []
    for rank_count in (1, 3):
        work.run("fluid.thermal_expansion=1e4", ranks=rank_count, out=f"ranks-{rank_count}")
        summary = work.summary(f"ranks-{rank_count}")
        assert summary["stability"] == "stable"
        assert summary["boundaries"]["bottom"]["nusselt"] == pytest.approx(2.167, abs=1e-3)
        shear_forces.append(summary["boundaries"]["bottom"]["force"][0])
    assert shear_forces[0] == pytest.approx(shear_forces[1], rel=1e-3)


@pytest.mark.parametrize("rayleigh, convects", [(2450, False), (2700, True)])
def test_convection_sets_in_at_the_critical_rayleigh_number(work, rayleigh, convects):
    write_heated_square(work)
    work.run(f"fluid.thermal_expansion={rayleigh}")
    assert work.summary()["stability"] == "stable"
    assert (work.summary()["boundaries"]["bottom"]["nusselt"] > 1.01) == convects


def test_one_key_turns_the_check_off(work):
    write_heated_square(work)
    work.run("fluid.thermal_expansion=2700", "solver.check_stability=false")
    assert work.summary()["stability"] == "not checked"
    assert work.summary()["boundaries"]["bottom"]["nusselt"] == pytest.approx(1, abs=1e-4)


@pytest.mark.parametrize("reynolds, is_symmetric", [(45, True), (100, False)])
def test_a_sudden_expansion_loses_its_symmetry_above_the_bifurcation(work, reynolds, is_symmetric):
    work.gmsh(EXPANSION_GEOMETRY)
    work.write_case(EXPANSION)
    # Single-level iterations keep the symmetry, which the aggregates of multigrid may break.
    work.run(f"fluid.kinematic_viscosity={1 / reynolds}", "solver.acceleration=anderson")
    summary = work.summary()
    lower, upper = (summary["boundaries"][name]["force"][0] for name in ("lower", "upper"))
    assert summary["stability"] == "stable"
    assert (abs(lower / upper - 1) < 0.01) == is_symmetric


@either_rank_count
def test_a_shedding_cylinder_keeps_its_steady_answer_and_is_called_unsteady(work, ranks):
    write_steady_cylinder(work)
    output = work.run(ranks=ranks).stdout
    assert work.summary()["stability"] == "unstable"
    assert 2.4 < float(re.search(r"oscillates at (\S+) Hz", output)[1]) < 3
    work.run("solver.check_stability=false", ranks=ranks, out="unchecked")
    assert work.summary()["boundaries"] == work.summary("unchecked")["boundaries"]


def test_the_cylinder_is_stable_at_a_reynolds_number_of_40(work):
    write_steady_cylinder(work)
    work.run("fluid.kinematic_viscosity=0.0025")
    assert work.summary()["stability"] == "stable"
