"""Pressure drops, torques, bulk values, balances and reference lengths, against exact flows."""

import json
import math

import pytest
from conftest import PERIODIC_WEDGE_SIDES, either_rank_count
from pytest import approx

HEATED_CHANNEL = """\
mesh = {generate = "duct", shape = "quadrilaterals", cells = [20, 24], length = 5}
fluid = {kinematic_viscosity = 0.1, density = 2, thermal_conductivity = 0.6, specific_heat = 5}
scalar.dye.diffusivity = 0.01
forces.heat_source = 4
boundary.outlet = {type = "outlet", pressure = 7}
boundary.walls = {type = "wall", heat_flux = 3}
reference.temperature_difference = 2
[boundary.inlet]
type = "inlet"
speed = 1
profile = "developed"
temperature = 300
scalar.dye = "(y - 0.5)^2"
"""

# A channel of height 1, whose ends are split at y = 0.25.
SPLIT_CHANNEL = """
Point(1) = {0, 0, 0}; Point(2) = {0, 0.25, 0}; Point(3) = {0, 1, 0};
Line(1) = {1, 2}; Line(2) = {2, 3}; Transfinite Curve{1} = 3; Transfinite Curve{2} = 7;
low[] = Extrude{2, 0, 0}{Curve{1}; Layers{10}; Recombine;};
high[] = Extrude{2, 0, 0}{Curve{2}; Layers{10}; Recombine;};
Physical Curve("in_low") = {1}; Physical Curve("in_high") = {2};
Physical Curve("out_low") = {low[0]}; Physical Curve("out_high") = {high[0]};
Physical Curve("bottom") = Curve In BoundingBox{-1, -0.1, -1, 3, 0.1, 1};
Physical Curve("top") = Curve In BoundingBox{-1, 0.9, -1, 3, 1.1, 1};
Physical Surface("fluid") = {low[1], high[1]};
"""

SPLIT_CASE = """\
mesh.file = "mesh.msh"
fluid.kinematic_viscosity = 0.1
boundary."in_*" = {type = "inlet", speed = 1}
boundary."out_*".type = "outlet"
boundary.bottom.type = "wall"
boundary.top.type = "wall"
"""

# Two square ducts side by side, of widths 1 and 0.5.
TWO_DUCTS = """
SetFactory("OpenCASCADE");
Box(1) = {0, 0, 0, 1, 1, 1}; Box(2) = {0, 2, 0, 1, 0.5, 0.5};
Physical Surface("wide") = {1}; Physical Surface("narrow") = {7};
Physical Surface("outlet") = {2, 8}; Physical Surface("walls") = {3:6, 9:12};
Physical Volume("fluid") = {1, 2};
Transfinite Curve{:} = 4; Transfinite Surface{:}; Recombine Surface{:}; Transfinite Volume{:};
"""

# A square stream with a thin rod through its inlet.
STING = """
SetFactory("OpenCASCADE");
Rectangle(1) = {-1, -1, 0, 2, 2}; Rectangle(2) = {-0.05, -0.05, 0, 0.1, 0.1};
BooleanDifference(3) = {Surface{1}; Delete;}{Surface{2}; Delete;};
Mesh.MeshSizeMin = 0.3;
side[] = Extrude{0, 0, 2}{Surface{3}; Layers{3}; Recombine;};
Physical Surface("inlet") = {3}; Physical Surface("outlet") = {side[0]};
Physical Surface("walls") = Surface In BoundingBox{-0.1, -0.1, -1, 0.1, 0.1, 3};
Physical Volume("fluid") = {side[1]};
"""

# Five degrees of a stream round a sphere of diameter 1.
SPHERE_WEDGE = """
Point(1) = {0, 0, 0}; Point(2) = {-0.5, 0, 0}; Point(3) = {0, 0.5, 0}; Point(4) = {0.5, 0, 0};
Point(5) = {3, 0, 0}; Point(6) = {3, 2, 0}; Point(7) = {-2, 2, 0}; Point(8) = {-2, 0, 0};
Circle(1) = {2, 1, 3}; Circle(2) = {3, 1, 4}; Line(3) = {4, 5}; Line(4) = {5, 6};
Line(5) = {6, 7}; Line(6) = {7, 8}; Line(7) = {8, 2}; Transfinite Curve{1, 2} = 9;
Curve Loop(1) = {1:7}; Plane Surface(1) = {1};
side[] = Extrude{{1, 0, 0}, {0, 0, 0}, Pi / 36}{Surface{1}; Layers{1}; Recombine;};
Physical Surface("back") = {1}; Physical Surface("front") = {side[0]};
Physical Surface("walls") = {side[2], side[3]}; Physical Surface("outlet") = {side[4]};
Physical Surface("inlet") = {side[5], side[6]}; Physical Volume("fluid") = {side[1]};
"""

THROUGH_FLOW = """\
mesh.file = "mesh.msh"
fluid.kinematic_viscosity = 0.1
boundary.inlet = {type = "inlet", speed = 1}
boundary.outlet.type = "outlet"
boundary.walls.type = "wall"
"""


@either_rank_count
def test_heated_channel_has_exact_pressure_drop_bulk_values_and_balances(work, ranks):
    work.write_case(HEATED_CHANNEL)
    output = work.run(ranks=ranks).stdout
    summary = work.summary()
    inlet, outlet, walls = (summary["boundaries"][name] for name in ("inlet", "outlet", "walls"))
    assert summary["pressure_drop"] == approx(12 * 0.2 * 5, rel=0.01)
    assert summary["total_pressure_drop"] == approx(12 * 0.2 * 5, rel=0.01)
    # The kinetic energy coefficient of plane Poiseuille flow is 54/35.
    assert outlet["total_pressure"] == approx(7 + 54 / 35, rel=2e-3)
    assert inlet["scalars"]["dye"]["bulk"] == approx(1 / 20, rel=0.01)
    assert inlet["scalars"]["dye"]["mean"] == approx(1 / 12, rel=0.01)
    assert summary["wall_force"] == approx([12 * 0.2 * 5, 0, 0], rel=0.01, abs=1e-3)
    assert inlet["bulk_temperature"] == approx(300)
    expected_rise = (30 + 20 + inlet["heat_flow"]) / 10
    assert outlet["bulk_temperature"] - 300 == approx(expected_rise, rel=1e-3)
    assert outlet["temperature"] > outlet["bulk_temperature"] + 0.2
    assert not {"bulk_temperature", "total_pressure"} & set(walls)

    balances = summary["balances"]
    assert balances["flow"] == approx({"in": 1, "out": 1, "net": 0}, abs=1e-4)
    assert balances["heat"] == approx({"in": 30, "out": 50, "source": 20, "net": 0}, abs=0.01)
    assert (summary["reference_length"], summary["reynolds"]) == approx((2, 20), rel=1e-6)
    assert walls["nusselt"] == approx(3 * 2 / (0.6 * 2))
    assert output.count('2 m, which is the hydraulic diameter of "inlet"') == 1
    lines = output[output.index("Converged after"):].splitlines()
    assert lines[1].split()[:3] == ["pressure", "drop", f"{summary['pressure_drop']:.6g}"]
    assert f"{outlet['bulk_temperature']:.6g} bulk" in output
    assert summary["stability"] in ("stable", "not checked") and summary["rejected_steps"] == 0


def test_kernel_timings_need_a_flag(work):
    work.generated_cavity(cells=4)
    for flags in [], ["--timings"]:
        output = work.run(*flags).stdout
        work.taiflow("report", "results")
        page = (work.results / "report.html").read_text("utf-8")
        assert ("slowest kernels" in output) == ("costliest kernels" in page) == bool(flags)
        assert work.summary()["kernels"] and "pressure_drop" not in work.summary()


@either_rank_count
def test_flow_split_and_pressure_drop_follow_the_direction_of_flow(work, ranks):
    work.gmsh(SPLIT_CHANNEL)
    work.write_case(SPLIT_CASE)
    output = work.run("boundary.top.type=symmetry", "boundary.bottom.type=symmetry").stdout
    assert '"out_low" 25.00% and "out_high" 75.00%' in output

    # Fluid leaves through the inlets, and enters through outlets at two pressures.
    work.write_case(SPLIT_CASE.replace("speed = 1", "velocity = [-1, 0]"))
    work.run("boundary.out_low={type='outlet', pressure=0.5}", ranks=ranks)
    summary = work.summary()
    openings = [patch for patch in summary["boundaries"].values() if patch["type"] != "wall"]
    for key in "pressure", "total_pressure":
        expected = -sum(patch["flow"] * patch[key] for patch in openings)
        assert summary[key + "_drop"] == approx(expected / summary["balances"]["flow"]["in"], 1e-3)
    assert summary["pressure_drop"] > 1


def test_bulk_temperature_of_an_exchange_flow_stays_in_range(work):
    work.write_case("""mesh = {generate = "cavity", shape = "quadrilaterals", cells = 8}
        fluid = {kinematic_viscosity = 0.1, thermal_conductivity = 0.1}
        boundary.walls = {type = "wall", temperature = 310}
        boundary.lid = {type = "inlet", velocity = [0, "x - 0.5"], temperature = 300}""")
    work.run()
    assert 300 < work.summary()["boundaries"]["lid"]["bulk_temperature"] < 310
    assert "pressure_drop" not in work.summary()


@either_rank_count
def test_torque_has_pressure_and_viscous_parts_about_the_centre(work, ranks):
    """Plane Couette flow under a uniform pressure: the shear stress is 6 and the pressure 5."""
    work.gmsh(SPLIT_CHANNEL)
    work.write_case(SPLIT_CASE.replace("speed = 1", 'velocity = ["3 * y", 0]'))
    settings = ["fluid.density=20", "boundary.top.velocity=[3, 0]", 'boundary."out_*".pressure=5']
    for centre_x, centre_y in (0, 0), (4, -2):
        centre = [f"reference.centre=[{centre_x}, {centre_y}]"] * (centre_x != 0)
        output = work.run(*settings, *centre, ranks=ranks).stdout
        top = work.summary()["boundaries"]["top"]
        viscous_torque = (1 - centre_y) * 12
        assert top["viscous_torque"] == approx([0, 0, viscous_torque], rel=1e-3)
        assert top["torque"] == approx([0, 0, viscous_torque + (1 - centre_x) * 10], abs=0.02)
        assert f'{top["torque"][2]:.5g} N m on "top", about ({centre_x}, {centre_y})' in output


def test_torque_centre_must_match_the_dimension(work):
    work.generated_cavity(cells=2)
    assert "`centre` has two components" in work.run("reference.centre=[0, 0]", status=2).stderr


@pytest.mark.parametrize("settings, expected_diameter", [
    ([], 2), (["boundary.top.type=symmetry"], 4), (["boundary.top.type=outlet"], None),
    (["boundary.top.type=symmetry", "boundary.bottom.type=symmetry"], None)])
def test_adjoining_inlets_share_the_hydraulic_diameter_of_their_walls(
        work, settings, expected_diameter):
    work.gmsh(SPLIT_CHANNEL)
    work.write_case(SPLIT_CASE)
    work.run(*settings, ranks=3)
    summary = work.summary()
    assert summary["boundaries"]["in_low"].get("hydraulic_diameter") == approx(expected_diameter)
    assert ("hydraulic" in summary["reference_length_source"]) == bool(expected_diameter)
    if expected_diameter:
        assert summary["reynolds"] == approx(expected_diameter / 0.1)


@either_rank_count
def test_wedge_has_the_reynolds_number_of_its_inlet_pipe(work, ranks):
    work.write_expansion_wedge(start_degrees=0)
    work.write_case(THROUGH_FLOW + PERIODIC_WEDGE_SIDES)
    work.run(ranks=ranks)
    assert work.summary()["reynolds"] == approx(10 * math.cos(math.radians(1)))


def test_body_in_a_wedge_has_the_reynolds_number_of_its_diameter(work):
    work.gmsh(SPHERE_WEDGE)
    work.write_case(THROUGH_FLOW.replace("speed = 1", "velocity = [1, 0, 0]") +
                    PERIODIC_WEDGE_SIDES)
    work.run("solver.max_iterations=1", ranks=3, status=3)
    assert work.summary()["reynolds"] == approx(10, rel=0.01)


def test_separate_inlets_have_their_own_reynolds_numbers(work):
    work.gmsh(TWO_DUCTS)
    work.write_case(THROUGH_FLOW.replace("boundary.inlet", "boundary.wide"))
    work.run("boundary.narrow={type='inlet', speed=3}", ranks=3)
    summary = work.summary()
    assert [summary["boundaries"][name]["reynolds"] for name in ("wide", "narrow")] == approx(
        [10, 15])
    assert summary["reynolds"] == approx(15) and '"narrow"' in summary["reference_length_source"]


def test_pressure_inlet_has_the_reynolds_number_of_the_computed_flow(work):
    work.write_expansion_wedge(start_degrees=0)
    work.write_case(THROUGH_FLOW.replace("speed = 1", "pressure = 2") + PERIODIC_WEDGE_SIDES)
    work.run()
    summary = work.summary()
    inlet = summary["boundaries"]["inlet"]
    assert summary["reynolds"] == approx(-inlet["flow"] / inlet["area"] / 0.1, rel=1e-3)


def test_inlet_of_a_stream_round_a_sting_has_no_hydraulic_diameter(work):
    work.gmsh(STING)
    work.write_case(THROUGH_FLOW + 'boundary.unnamed.type = "symmetry"')
    work.run()
    assert "round body" in work.summary()["reference_length_source"]


@either_rank_count
def test_section_flows_are_conservative_on_tetrahedra(work, ranks):
    """The slanted planes cut the inlet: of its area, x + y + z < c covers c^2 / 2."""
    work.duct("""
        [[sections]]\nname = "along"\nfrom = [0, 0, 0]\nto = [4, 0, 0]\ncount = 9
        [[sections]]\nname = "slanted"\nfrom = [0.1, 0.1, 0.1]\nto = [0.3, 0.3, 0.3]\ncount = 3
        """, cells=4, shape="tetrahedra", options=["--distortion", 0.2])
    work.run(ranks=ranks)
    for row in work.table("sections/along.csv"):
        assert (row["flow"], row["u"]) == approx((1, 1), rel=1e-5)
    assert [row["flow"] for row in work.table("sections/slanted.csv")] == approx(
        [0.045, 0.18, 0.405], rel=1e-4)


def test_section_flows_count_periodic_faces(work):
    work.write_case("""mesh = {generate = "duct", shape = "triangles", cells = [4, 8], length = 1}
        fluid.kinematic_viscosity = 0.1
        boundary.inlet = {type = "periodic", partner = "outlet"}
        boundary.walls.type = "wall"
        drive.flow_rate = 2
        sections = [{name = "back", from = [1, 0], to = [0, 0], count = 4}]""")
    work.run(ranks=3)
    assert [row["flow"] for row in work.table("sections/back.csv")] == approx([-2] * 4, rel=1e-4)


def test_report_of_an_unstable_solution_says_the_flow_is_unsteady(work):
    work.generated_cavity(cells=4)
    work.run()
    for stability in "stable", "unstable":
        summary = work.summary() | {"stability": stability}
        (work.results / "summary.json").write_text(json.dumps(summary))
        work.taiflow("report", "results")
        page = (work.results / "report.html").read_text("utf-8")
        assert ("the real flow is unsteady" in page) == (stability == "unstable")
