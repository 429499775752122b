"""Outlets and pressure inlets against exact flows: inflow, flow rates, suction and buoyancy."""

import numpy as np
import pytest
from conftest import either_rank_count

PIPE = """SetFactory("OpenCASCADE"); Cylinder(1) = {0, 0, 0, length, 0, 0, 0.5};
Physical Surface("walls") = {1}; Physical Surface("outlet") = {2}; Physical Surface("inlet") = {3};
Physical Volume(1) = {1};
"""
GMSH_MESH = 'mesh.file = "mesh.msh"\n'
WALLS = 'boundary.walls.type = "wall"\n'
OUTLET = 'boundary.outlet.type = "outlet"\n'
DEVELOPED_INLET = 'boundary.inlet = {type = "inlet", speed = 1, profile = "developed"}\n'


def make_channel(length, cells_along, cells=20, shape="quadrilaterals", scale=1):
    return (f'mesh = {{generate = "duct", shape = "{shape}", cells = {cells}, length = {length}, '
            f'cells_along = {cells_along}, scale = {scale}}}\n' + WALLS)


def make_sections(end, count):
    return (f'sections = [{{name = "along", from = [0, 0, 0], to = [{end}, 0, 0], '
            f"count = {count}}}]\n")


@pytest.mark.parametrize("reynolds, kind, ranks", [
    (200, "inlet", 1), (500, "outlet", 1), (1000, "inlet", 3), (1000, "outlet", 1)])
def test_pressures_alone_drive_poiseuille_flow_through_tetrahedra(work, reynolds, kind, ranks):
    work.gmsh("length = 3; Mesh.MeshSizeMin = 0.14; Mesh.MeshSizeMax = 0.14;\n" + PIPE)
    work.write_case(GMSH_MESH + WALLS + OUTLET + f"fluid.kinematic_viscosity = {1 / reynolds}\n"
                    f'boundary.inlet = {{type = "{kind}", pressure = {96 / reynolds}}}\n')
    work.run("solver.max_iterations=300", ranks=ranks)
    assert work.summary()["boundaries"]["outlet"]["flow"] == pytest.approx(np.pi / 4, rel=0.03)


@either_rank_count
def test_the_ends_of_a_pipe_of_tetrahedra_keep_its_pressure_gradient(work, ranks):
    work.gmsh("length = 2; Mesh.MeshSizeMax = 0.08;\n" + PIPE)
    work.write_case(GMSH_MESH + WALLS + OUTLET + DEVELOPED_INLET + make_sections(2, 5)
                    + "fluid.kinematic_viscosity = 0.001\n")
    work.run(ranks=ranks)
    falls = -np.diff([row["p"] for row in work.table("sections/along.csv")])
    assert falls[[0, -1]] == pytest.approx(0.016, rel=0.2)
    assert falls.sum() == pytest.approx(0.064, rel=0.03)


def compute_womersley_speed(y, time, gradient, frequency, viscosity):
    """In a channel of unit height, under a fall of pressure of `gradient` sin(frequency t)."""
    k = np.sqrt(1j * frequency / viscosity)
    shape = 1 - np.cosh(k * (y - 0.5)) / np.cosh(k / 2)
    return (gradient / (1j * frequency) * shape * np.exp(1j * frequency * time)).imag


@pytest.mark.parametrize("kind, shape, ranks", [
    ("inlet", "quadrilaterals", 1), ("outlet", "quadrilaterals", 3), ("inlet", "triangles", 1)])
def test_womersley_flow_has_no_mean_and_keeps_its_profile_to_the_ends(work, kind, shape, ranks):
    probes = [[x, y] for x in (0.05, 1, 1.95) for y in (0.1, 0.5)]
    work.write_case(
        make_channel(2, 12, 32, shape) + OUTLET + "fluid.kinematic_viscosity = 0.02\n"
        f'boundary.inlet = {{type = "{kind}", pressure = "4 * sin(2 * t)"}}\n'
        f"time = {{end = {12 * np.pi}, step = {np.pi / 50}}}\n"
        f'sample = [{{name = "probes", points = {probes}}}]\n')
    work.run(ranks=ranks)
    flows = [row["flow:outlet"] for row in work.table("history.csv")[-50:]]
    assert abs(np.mean(flows)) < 0.005 * np.ptp(flows)
    for row in work.table("samples/probes.csv"):
        assert row["u"] == pytest.approx(
            compute_womersley_speed(row["y"], 12 * np.pi, 2, 2, 0.02), abs=0.02)


@either_rank_count
def test_fluid_that_is_sucked_in_through_an_outlet_has_its_static_pressure(work, ranks):
    work.write_case(make_channel(10, 100) + "fluid.kinematic_viscosity = 0.01\n"
                    'boundary.inlet.type = "outlet"\n'
                    'boundary.outlet = {type = "inlet", speed = -1}\n'
                    + make_sections(9, 10).replace("0, 0]", "0.5]"))
    work.run(ranks=ranks)
    pressures = [row["p"] for row in work.table("sections/along.csv")]
    assert pressures == pytest.approx(-0.12 * np.arange(10), abs=0.01)
    assert work.summary()["boundaries"]["inlet"]["pressure"] == pytest.approx(0, abs=1e-3)


CHANNEL = """SetFactory("OpenCASCADE"); Rectangle(1) = {0, 0, 0, 6, 1}; Physical Surface(1) = {1};
Transfinite Curve{1, 3} = 31; Transfinite Curve{2, 4} = 21; Transfinite Surface{1};
Recombine Surface{1}; Physical Curve("bottom") = {1}; Physical Curve("outlet") = {2};
Physical Curve("top") = {3}; Physical Curve("inlet") = {4};
"""
SLIDING_TOP = """fluid.kinematic_viscosity = 0.01
boundary.top = {type = "wall", velocity = [1, 0]}
boundary.bottom.type = "wall"
"""
HEATED_SLOT = """fluid = {kinematic_viscosity = 0.02, thermal_conductivity = 0.02, \
thermal_expansion = 1, reference_temperature = 0}
forces.gravity = [-1, 0]
boundary.top = {type = "wall", temperature = 1}
boundary.bottom = {type = "wall", temperature = -1}
"""


@either_rank_count
@pytest.mark.parametrize("drive, inlet, force", [
    (SLIDING_TOP, '"outlet"', 0.06), (SLIDING_TOP, '"inlet", pressure = 0.72', 0.42),
    (HEATED_SLOT, '"outlet"', -1)], ids=["Couette", "Couette-Poiseuille", "buoyant"])
def test_openings_keep_a_flow_that_a_wall_or_buoyancy_drives(work, drive, inlet, force, ranks):
    work.gmsh(CHANNEL)
    work.write_case(GMSH_MESH + OUTLET + drive + f"boundary.inlet = {{type = {inlet}}}\n")
    work.run(ranks=ranks)
    assert work.summary()["boundaries"]["bottom"]["force"][0] == pytest.approx(force, rel=0.01)


@either_rank_count
def test_a_jet_draws_still_fluid_in_through_an_open_back_plane(work, ranks):
    work.gmsh("""Point(1) = {0, 0, 0}; Point(2) = {12, 0, 0}; Point(3) = {12, 6, 0};
        Point(4) = {0, 6, 0}; Point(5) = {0, 0.5, 0};
        For i In {1:5}
          Line(i) = {i, i % 5 + 1};
        EndFor
        Curve Loop(1) = {1:5}; Plane Surface(1) = {1}; Mesh.MeshSizeMax = 0.25;
        Physical Curve("axis") = {1}; Physical Curve("end") = {2}; Physical Curve("top") = {3};
        Physical Curve("back") = {4}; Physical Curve("inlet") = {5}; Physical Surface(1) = {1};
        """)
    work.write_case(GMSH_MESH + 'fluid.kinematic_viscosity = 0.02\nboundary."*".type = "outlet"\n'
                    'boundary.axis.type = "symmetry"\n'
                    'boundary.inlet = {type = "inlet", speed = 1}\n')
    work.run(ranks=ranks)
    # Bickley's jet carries (36 J viscosity x)^(1/3), with x from its origin 1.4 behind the slot.
    expected = (36 * 0.02 * 13.4) ** (1 / 3) / 2
    assert work.summary()["boundaries"]["end"]["flow"] == pytest.approx(expected, rel=0.25)


# A T of channels, with arms 6 and 18 long.
TEE = """Point(1) = {-6.5, 0, 0}; Point(2) = {-0.5, 0, 0}; Point(3) = {-0.5, -3, 0};
Point(4) = {0.5, -3, 0}; Point(5) = {0.5, 0, 0}; Point(6) = {18.5, 0, 0}; Point(7) = {18.5, 1, 0};
Point(8) = {-6.5, 1, 0};
For i In {1:8}
  Line(i) = {i, i % 8 + 1};
EndFor
Curve Loop(1) = {1:8}; Plane Surface(1) = {1}; Mesh.MeshSizeMax = 0.1;
Physical Curve("inlet") = {3}; Physical Curve("left") = {8}; Physical Curve("right") = {6};
Physical Curve("walls") = {1, 2, 4, 5, 7}; Physical Surface(1) = {1};
"""
TEE_CASE = (GMSH_MESH + WALLS + DEVELOPED_INLET + "fluid.kinematic_viscosity = 0.02\n"
            'boundary.left.type = "outlet"\nboundary.right = {type = "outlet", flow_rate = 0.7}\n')


@either_rank_count
def test_an_outlet_takes_its_flow_rate_at_the_pressure_that_drives_it(work, ranks):
    work.gmsh(TEE)
    work.write_case(TEE_CASE)
    work.run(ranks=ranks)
    boundaries = work.summary()["boundaries"]
    assert boundaries["right"]["type"] == "outlet"
    assert boundaries["right"]["flow"] == pytest.approx(0.7, rel=1e-6)
    assert boundaries["left"]["flow"] == pytest.approx(0.3, rel=1e-4)

    work.run("boundary.left.flow_rate=0.3", ranks=ranks, out="both")
    both = work.summary("both")["boundaries"]
    assert both["right"]["pressure"] - both["left"]["pressure"] == pytest.approx(
        boundaries["right"]["pressure"], rel=0.005)

    pressure = boundaries["right"]["pressure"]
    work.write_case(TEE_CASE.replace("flow_rate = 0.7", f"pressure = {pressure}"))
    work.run(ranks=ranks, out="by pressure")
    assert work.summary("by pressure")["boundaries"]["right"]["flow"] == pytest.approx(
        0.7, rel=0.005)


def test_flow_rates_that_leave_nothing_to_find_or_do_not_balance_are_refused(work):
    work.gmsh(TEE)
    work.write_case(TEE_CASE)
    message = work.run("boundary.right.pressure=1", status=2).stderr
    assert "both `pressure` and `flow_rate`" in message
    assert "no way out" in work.run("boundary.left.flow_rate=0.1", status=2).stderr


def test_a_pulsing_flow_rate_at_an_outlet_gives_womersley_flow(work):
    times = np.linspace(0, np.pi, 5)[:2]
    heights = (np.arange(2000) + 0.5) / 2000
    cosine, sine = (compute_womersley_speed(heights, time, 2, 2, 0.02).mean() for time in times)
    work.write_case(
        make_channel(2, 12, 32) + OUTLET
        + 'fluid.kinematic_viscosity = 0.02\nboundary.inlet.type = "outlet"\n'
        f'boundary.outlet.flow_rate = "{cosine} * cos(2 * t) + {sine} * sin(2 * t)"\n'
        f"time = {{end = {3 * np.pi}, step = {np.pi / 50}}}\n")
    work.run()
    for row in work.table("history.csv")[-50:]:
        assert row["pressure:outlet"] == pytest.approx(-4 * np.sin(2 * row["time"]), abs=0.12)


@either_rank_count
@pytest.mark.parametrize("shape", ["triangles", "tetrahedra"])
def test_suction_converges_at_a_high_cell_peclet_number(work, shape, ranks):
    work.write_case(make_channel(3, 18, 8, shape) + DEVELOPED_INLET
                    + 'boundary.outlet = {type = "inlet", speed = -1, profile = "developed"}\n'
                    + "fluid.kinematic_viscosity = 0.002\n")
    work.run("solver.max_iterations=150", ranks=ranks)
    boundaries = work.summary()["boundaries"]
    assert work.summary()["max_cell_peclet"] > 50
    assert boundaries["inlet"]["pressure"] - boundaries["outlet"]["pressure"] == pytest.approx(
        3 * 0.002 * (12 if shape == "triangles" else 28.45), rel=0.25)


AIR = """fluid = {kinematic_viscosity = 1.5e-5, density = 1.2, thermal_conductivity = 0.026, \
specific_heat = 1005, thermal_expansion = 0.0034, reference_temperature = 293}
forces.gravity = [0, -9.81]
"""


@either_rank_count
@pytest.mark.parametrize("shape", ["quadrilaterals", "triangles"])
@pytest.mark.parametrize("outlet", ["pressure=0", "flow_rate=0.01"])
def test_stratified_flow_leaves_as_it_would_go_on_in_a_longer_channel(work, shape, outlet, ranks):
    case = (AIR + OUTLET + make_sections(1, 2).replace("0, 0]", "0.05]")
            + 'boundary.inlet = {type = "inlet", speed = 0.1, temperature = "288 + 100 * y"}\n'
            'sample = [{name = "end", from = [0.99, 0.01], to = [0.99, 0.09], count = 9}]\n')
    results = []
    for length in (10, 20):
        work.write_case(make_channel(length, 6 * length, shape=shape, scale=0.1) + case)
        work.run(f"boundary.outlet.{outlet}", ranks=ranks)
        start, end = work.table("sections/along.csv")
        results.append((start["p"] - end["p"], [row["u"] for row in work.table("samples/end.csv")]))
    assert results[0][0] == pytest.approx(results[1][0], rel=0.01)
    assert results[0][1] == pytest.approx(results[1][1], abs=0.002)


@either_rank_count
@pytest.mark.parametrize("force, gradient", [
    (AIR + "boundary.inlet.temperature = 343\n", 1.2 * 0.0034 * 50 * 9.81),
    ("fluid = {kinematic_viscosity = 1.5e-5, density = 1.2}\nforces.body_force = [0, -9.81]\n",
     -1.2 * 9.81)], ids=["warm", "heavy"])
def test_a_uniform_force_across_a_level_channel_changes_only_the_pressure(
        work, force, gradient, ranks):
    case = (make_channel(5, 25, scale=0.1) + OUTLET
            + 'boundary.inlet.type = "inlet"\nboundary.inlet.speed = 0.01\n')
    work.write_case(case + "fluid = {kinematic_viscosity = 1.5e-5, density = 1.2}\n")
    work.run(ranks=ranks, out="plain")
    work.write_case(case + force)
    work.run(ranks=ranks)
    assert work.arrays()["volume/velocity"] == pytest.approx(
        work.arrays("plain")["volume/velocity"], abs=1e-6)
    assert work.summary()["iterations"] <= 2 * work.summary("plain")["iterations"]
    assert work.summary()["pressure_drop"] == pytest.approx(
        work.summary("plain")["pressure_drop"], rel=0.01)
    assert np.ptp(work.read_boundary_array("outlet", "pressure")) == pytest.approx(
        0.095 * abs(gradient), rel=1e-4)


@either_rank_count
@pytest.mark.parametrize("shape", ["quadrilaterals", "triangles"])
def test_the_weight_of_water_in_a_sealed_tank_does_not_hide_a_slow_flow(work, shape, ranks):
    work.write_case(
        f'mesh = {{generate = "cavity", shape = "{shape}", cells = 32, distortion = 0.2}}\n' + WALLS
        + 'fluid.kinematic_viscosity = 1e-6\n'
        'boundary.lid = {type = "wall", velocity = [1e-4, 0]}\n')
    work.run(ranks=ranks, out="weightless")
    work.run("forces.body_force=[0, -9.81]", ranks=ranks)
    summary, weightless = work.summary(), work.summary("weightless")
    assert summary["iterations"] <= weightless["iterations"] + 1
    assert summary["kinetic_energy"] == pytest.approx(weightless["kinetic_energy"], rel=1e-5, abs=0)
    assert summary["boundaries"]["lid"]["pressure"] == pytest.approx(-4.905, rel=1e-6)
