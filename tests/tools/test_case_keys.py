"""The keys of the case file, each in a flow whose answer is known."""

import json
import math

import pytest

CHANNEL = """\
[mesh]
generate = "duct"
shape = "quadrilaterals"
length = 2
cells = [8, 32]
[fluid]
kinematic_viscosity = 0.5
density = 4
[solver]
tolerance = 1e-7
[[sample]]
name = "across"
from = [1, 0]
to = [1, 1]
count = 33
[boundary.walls]
type = "wall"
"""
OPEN = '[boundary.outlet]\ntype = "outlet"\n[boundary.inlet]\ntype = "inlet"\n'
PERIODIC = '[boundary.inlet]\ntype = "periodic"\npartner = "outlet"\n'


def worst(work, column, exact):
    return max(abs(row[column] - exact(row["y"])) for row in work.table("samples/across.csv"))


def parabola(y):
    return 6 * y * (1 - y)


@pytest.mark.parametrize("ranks, keys", [
    (1, PERIODIC + "[drive]\npressure_gradient = 24"),
    (3, PERIODIC + "[drive]\nflow_rate = 1"),
    (1, PERIODIC + "[forces]\nbody_force = [6, 0]"),
    (1, OPEN + "pressure = 48"),
    (3, OPEN + "flow_rate = 1\nprofile = 'developed'"),
], ids=["gradient", "flow", "force", "pressure", "developed"])
def test_each_way_to_push_gives_poiseuille_flow(work, ranks, keys):
    work.write_case(CHANNEL + keys)
    work.run(ranks=ranks)
    assert worst(work, "u", parabola) < 3e-3


def test_a_sample_of_one_run_is_the_inlet_table_of_the_next(work):
    work.write_case(CHANNEL + PERIODIC + "[drive]\nflow_rate = 1")
    work.run(out="first")
    work.write_case(CHANNEL + OPEN + "table = 'first/samples/across.csv'\nflow_rate = 2")
    assert 'no use for "p"' in work.run("solver.tolerance=1e-6").stdout
    assert worst(work, "u", lambda y: 2 * parabola(y)) < 6e-3


def test_check_names_the_periodic_pairs(work):
    work.write_case(CHANNEL + PERIODIC)
    assert '"inlet" to "outlet", by a translation of (2, 0)' in work.taiflow(
        "check", "case.toml").stdout
    found = json.loads(work.taiflow("check", "case.toml", "--json").stdout)
    assert found["periodic"] == [
        {"from": "inlet", "to": "outlet", "translation": pytest.approx([2, 0, 0])}]


def test_a_fault_in_the_middle_of_a_run_ends_it_on_every_rank(work):
    work.write_case(CHANNEL + OPEN + "speed = 'sqrt(abs(t - 0.4) - 0.05)'")
    done = work.run("time={end=1, step=0.1}", ranks=3, status=2)
    assert "no finite value when t = 0.4" in done.stderr


def test_a_body_force_follows_its_formula_in_time(work):
    work.write_case(CHANNEL + PERIODIC + "[forces]\nbody_force = ['cos(t)', 0]")
    work.run("boundary.walls.type=periodic", "time={end=1, step=0.02}", "initial.velocity=[2, 0]")
    assert worst(work, "u", lambda y: 2 + math.sin(1)) < 1e-3


def test_a_flow_rate_in_time_is_met_at_every_step(work):
    work.write_case(CHANNEL + PERIODIC + "[drive]\nflow_rate = 'sin(5*t)'")
    work.run("time={end=1, step=0.1}", "solver.tolerance=1e-5")
    rows = work.table("history.csv")
    assert [row["flow_rate"] for row in rows] == pytest.approx(
        [math.sin(0.5 * step) for step in range(1, 11)], abs=1e-4)


def test_a_total_pressure_counts_the_speed(work):
    work.write_case(CHANNEL + OPEN + "total_pressure = 8")
    work.run("boundary.walls.type=symmetry")
    assert worst(work, "u", lambda y: 2) < 1e-4


@pytest.mark.parametrize("ranks", [1, 3])
def test_sources_leave_through_walls_with_transfer_coefficients(work, ranks):
    work.write_case(CHANNEL + """\
heat_transfer_coefficient = 3
ambient_temperature = 300
heat_flux = 6
scalar.dye = {transfer_coefficient = 2, ambient = 1, flux = 4}
[scalar.dye]
diffusivity = 0.5
source = 8
[forces]
heat_source = 24
""" + PERIODIC)
    work.run("fluid={thermal_conductivity=2, specific_heat=5}", "drive.flow_rate=1", ranks=ranks)
    # On a face, the scheme's error is h^2 / 4 times the second derivative.
    error = 1.01 / 4 / 32**2
    assert worst(work, "temperature", lambda y: 306 + parabola(y)) < 12 * error
    assert worst(work, "dye", lambda y: 5 + 8 * y * (1 - y)) < 16 * error


def test_initial_values_decay_as_they_should(work):
    work.write_case(CHANNEL + "temperature = 0\nscalar.dye = 0\n" + PERIODIC)
    work.run("initial={velocity=['sin(pi*y)', 0], temperature='sin(pi*y)'}",
             "scalar.dye={diffusivity=0.25, initial='sin(pi*y)'}", "fluid.thermal_conductivity=4",
             "time={end=0.1, step=0.004}", "solver.tolerance=1e-5", ranks=3)
    for column, diffusivity in ("u", 0.5), ("temperature", 1), ("dye", 0.25):
        size = math.exp(-diffusivity * math.pi**2 * 0.1)
        assert worst(work, column, lambda y: size * math.sin(math.pi * y)) < 2e-3


def test_check_finds_that_there_is_nothing_to_start_from(work):
    work.write_case(CHANNEL + PERIODIC + "[initial]\nfrom = 'earlier'")
    assert "initial.from" in work.taiflow("check", "case.toml", status=2).stderr


def test_the_reynolds_number_has_the_reference_scales(work):
    work.cavity(cells=4)
    assert "Reynolds number 120, from a speed of 2 m/s and a length of 3 m" in work.run(
        "reference={speed=2, length=3}").stdout
    summary = work.summary()
    assert summary["reynolds"] == pytest.approx(2 * 3 / 0.05)
    assert (summary["reference_speed"], summary["reference_length"]) == (2, 3)
