"""Flows through inlets and outlets, against exact solutions."""

import numpy as np
import pytest
from conftest import DUCT

BOX = """SetFactory("OpenCASCADE"); Box(1) = {0, 0, 0, 3, 1, 1}; Mesh.MeshSizeMax = 0.15;
Physical Surface("inlet") = {1}; Physical Surface("outlet") = {2};
Physical Surface("walls") = {3:6}; Physical Volume(1) = {1};
"""

# Gmsh puts a flat pyramid on each quadrilateral.
PYRAMIDS = BOX + "Transfinite Curve{:} = 8; Transfinite Curve{9:12} = 22;" \
    "Transfinite Surface{:}; Recombine Surface{:};\n"

# Two plenums, and between them a slit 0.02 wide and 0.2 long.
SLIT = """SetFactory("OpenCASCADE");
Rectangle(1) = {0, 0, 0, 1, 1}; Rectangle(2) = {1, 0.49, 0, 0.2, 0.02};
Rectangle(3) = {1.2, 0, 0, 1, 1}; BooleanUnion(4) = {Surface{1}; Delete;}{Surface{2, 3}; Delete;};
MeshSize{:} = 0.1; MeshSize{Point In BoundingBox{0.9, 0.4, -1, 1.3, 0.6, 1}} = 0.003;
Physical Curve("inlet") = Curve In BoundingBox{-0.1, -1, -1, 0.1, 2, 1};
Physical Curve("outlet") = Curve In BoundingBox{2.1, -1, -1, 2.3, 2, 1}; Physical Surface(1) = {4};
"""

CYLINDER = """SetFactory("OpenCASCADE"); Rectangle(1) = {-10, -10, 0, 30, 20};
Disk(2) = {0, 0, 0, 0.5}; BooleanDifference(3) = {Surface{1}; Delete;}{Surface{2}; Delete;};
MeshSize{:} = 2; MeshSize{Point In BoundingBox{-1, -1, -1, 1, 1, 1}} = 0.1;
Physical Curve("inlet") = Curve In BoundingBox{-11, -11, -1, -9, 11, 1};
Physical Curve("outlet") = Curve In BoundingBox{19, -11, -1, 21, 11, 1};
Physical Curve("walls") = Curve In BoundingBox{-1, -1, -1, 1, 1, 1}; Physical Surface(1) = {3};
"""

BY_PRESSURE = DUCT.replace('"inlet"\nspeed = 1', '"outlet"\npressure = 1.2')


def gmsh_case(work, geometry, case):
    work.gmsh(geometry)
    work.write_case(case.replace("mesh.cgns", "mesh.msh"))


@pytest.mark.parametrize("convection", ["linear-upwind", "upwind"])
@pytest.mark.parametrize("viscosity", [1e-3, 1e-4])
@pytest.mark.parametrize("geometry", [BOX, PYRAMIDS], ids=["tetrahedra", "and pyramids"])
def test_a_uniform_stream_stays_uniform_on_irregular_cells(work, geometry, convection, viscosity):
    gmsh_case(work, geometry, DUCT)
    work.run("boundary.walls.type=symmetry", f"fluid.kinematic_viscosity={viscosity}",
             f"solver.convection={convection}", "solver.max_iterations=200")
    assert work.summary()["max_cell_peclet"] > 25
    assert np.abs(work.arrays()["volume/velocity"] - [1, 0, 0]).max() < 1e-5


def test_backflow_on_irregular_tetrahedra_does_not_feed_on_itself(work):
    gmsh_case(work, BOX.replace("3, 1, 1", "1.5, 1, 1"), DUCT)
    work.run("fluid.kinematic_viscosity=0.001", "solver.max_iterations=200",
             "boundary.inlet.speed=y > 0.5 ? 24 * (y - 0.5) * (1 - y) : 0")
    along = work.arrays()["volume/velocity"][:, 0]
    assert -0.5 < along.min() < -0.02


def test_a_fast_flow_on_irregular_tetrahedra_has_one_answer(work):
    gmsh_case(work, BOX, DUCT)
    answers = []
    for acceleration in ("multigrid", "anderson", "none"):
        work.run("fluid.kinematic_viscosity=0.001", "solver.tolerance=1e-9",
                 f"solver.acceleration={acceleration}")
        answers.append(work.arrays()["volume/velocity"])
    assert np.ptp(answers, axis=0).max() < 1e-6


@pytest.mark.parametrize("length", [10, 100])
def test_a_pressure_difference_drives_poiseuille_flow(work, length):
    work.mesh("duct", 32, "quadrilaterals", "--length", length, "--cells-along", 100)
    work.write_case(BY_PRESSURE)
    done = work.run("fluid.kinematic_viscosity=0.01", f"boundary.inlet.pressure={0.12 * length}")
    summary = work.summary()
    assert summary["boundaries"]["outlet"]["flow"] == pytest.approx(1, rel=3e-3)
    assert summary["boundaries"]["walls"]["force"][0] == pytest.approx(0.12 * length, rel=1e-4)
    assert summary["reference_speed"] == pytest.approx(1, rel=3e-3)
    assert "diverged" not in done.stdout


@pytest.mark.parametrize("viscosity", [0.1, 100])
def test_the_default_tolerance_holds_behind_a_slit(work, viscosity):
    gmsh_case(work, SLIT, BY_PRESSURE.replace("boundary.walls", "boundary.unnamed"))
    work.run(f"fluid.kinematic_viscosity={viscosity}")
    work.run(f"fluid.kinematic_viscosity={viscosity}", "solver.tolerance=1e-8", out="tight")
    default, tight = work.summary(), work.summary("tight")
    flow = tight["boundaries"]["outlet"]["flow"]
    # The slit's own friction, and an eighth more at its ends.
    assert flow == pytest.approx(1.2 * 0.02**3 / (12 * viscosity * 0.2), rel=0.15)
    assert -default["boundaries"]["inlet"]["flow"] == pytest.approx(flow, rel=1e-4)
    assert default["kinetic_energy"] == pytest.approx(tight["kinetic_energy"], rel=1e-4, abs=0)


def test_a_body_in_a_stream_has_the_reynolds_number_of_its_diameter(work):
    gmsh_case(work, CYLINDER, DUCT + '[boundary.unnamed]\ntype = "symmetry"\n')
    assert "laminar" not in work.run("fluid.kinematic_viscosity=0.05").stdout
    assert work.summary()["reynolds"] == pytest.approx(20, rel=0.01)
