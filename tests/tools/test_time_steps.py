"""Error control of time steps: doses, stored amounts and histories under default settings."""

import math

import numpy as np
import pytest
from conftest import either_rank_count
from pytest import approx

FLOW_RATE, DUCT_VOLUME = 1e-5, 1e-3
DUCT = """\
mesh = {generate = "duct", shape = "quadrilaterals", cells = 8, length = 10, scale = 0.01}
fluid.kinematic_viscosity = 1e-6
scalar.dye.diffusivity = 1e-9
boundary.inlet = {type = "inlet", speed = 0.001, scalar.dye = "t > 10 && t < 11 ? 1 : 0"}
boundary.outlet.type = "outlet"
boundary.walls.type = "wall"
time.end = 300
sample = [{name = "probe", points = [[0.005, 0.005], [0.03, 0.005]]}]
"""

CAVITY = """\
mesh = {generate = "cavity", shape = "quadrilaterals", cells = 12}
fluid = {kinematic_viscosity = 0.01, thermal_conductivity = 0.01}
boundary.lid.type = "wall"
boundary.walls.type = "wall"
initial.temperature = 0
time.end = 100
sample = [{name = "probe", points = [[0.5, 0.5], [0.5, 0.9]]}]
"""


def read_columns(work, name="history.csv", out="results"):
    rows = work.table(name, out)
    return {key: np.array([row[key] for row in rows]) for key in rows[0]}


def compute_dose(history, column):
    return history[column] @ history["step"]


def compute_mean(work, field):
    """The cells of these meshes have equal volumes."""
    return work.arrays()[f"volume/{field}"].mean()


def check_probes_against_reference(work, columns):
    """Within 2% of their range of those in the directory `reference`."""
    actual, expected = (read_columns(work, "probes/probe.csv", out)
                        for out in ("results", "reference"))
    for column in columns:
        interpolated = np.interp(actual["time"], expected["time"], expected[column])
        assert actual[column] == approx(interpolated, abs=0.02 * np.ptp(expected[column])), column


def test_an_inlet_pulse_has_its_dose_and_shortens_only_the_steps_near_it(work):
    work.write_case(DUCT)
    work.run()
    history = read_columns(work)
    assert compute_dose(history, "dye_inflow:inlet") == approx(FLOW_RATE, rel=1e-3)
    stored = compute_mean(work, "dye") * DUCT_VOLUME
    assert stored - compute_dose(history, "dye_inflow:outlet") == approx(FLOW_RATE, rel=0.01)
    assert {10, 11} <= set(history["time"])
    assert len(history["time"]) < 900 and history["courant"][-1] > 0.8
    assert history["courant"].max() <= 1.1


@pytest.mark.parametrize("formula, duration, ranks", [
    ("t > 10 && t < 11 ? 1 : 0", 1, 3),
    ("t > 20 && t < 20.000001", 1e-6, 1),
    ("t > 0 && t < 0.01", 0.01, 1),
    ("exp(-((t - 20) / 0.1)^2)", 0.1 * math.sqrt(math.pi), 1),
    ("max(0, 1 - abs(t - 13.3) / 0.5)", 0.5, 1),
    ("t > 10 ? exp(-(t - 10) / 2) : 0", 2, 1),
    ("t / 10 - rint(t / 10 - 0.5)", 15, 1),
    ("t > 10 + 1000 * y && t < 10.01 + 1000 * y", 0.01, 1),
])
def test_the_dose_of_a_pulse_is_summed_and_stored(work, formula, duration, ranks):
    work.write_case(DUCT)
    work.run(f'boundary.inlet.scalar.dye="{formula}"', f"time.end={30 if ranks == 1 else 12}",
             "time.max_step=1", ranks=ranks)
    expected = approx(FLOW_RATE * duration, rel=0.01, abs=0)
    assert compute_dose(read_columns(work), "dye_inflow:inlet") == expected
    assert compute_mean(work, "dye") * DUCT_VOLUME == expected


@pytest.mark.parametrize("formula, heat, ranks", [
    ("1e6 * (t > 50 && t < 50.000001)", 1, 1),
    ("1e-9 * exp(-((t - 50) / 0.01)^2)", 1e-11 * math.sqrt(math.pi), 1),
    ("exp(-((t-20)/0.01)^2) + 0.05 * exp(-((t-70.3)/0.01)^2)", 0.0105 * math.sqrt(math.pi), 1),
    ("sin(t) > 0", 16 * math.pi, 1),
    ("t > 0 ? 1 / sqrt(t) : 0", 20, 1),
    ("x < t / 100", 50, 1),
    ("abs(x - t + 10) < 0.001", 0.002, 3),
    ("exp(-((x - t + 10) / 0.1)^2)", 0.1 * math.sqrt(math.pi), 1),
    ("t > 10 + x + y / 13 && t < 20", 9.5 - 0.5 / 13, 1),
])
def test_the_heat_of_a_source_is_stored(work, formula, heat, ranks):
    work.write_case(CAVITY)
    work.run(f'forces.heat_source="{formula}"', ranks=ranks)
    assert compute_mean(work, "temperature") == approx(heat, rel=0.01, abs=0)
    assert len(work.table("history.csv")) < 1000


def test_the_heat_of_a_pulse_is_kept_through_very_long_steps(work):
    work.write_case(CAVITY)
    work.run("time.end=1e6", 'boundary.lid.heat_flux="t > 5e5 && t < 5e5 + 1e-3"')
    assert compute_dose(read_columns(work), "heat_inflow:lid") == approx(1e-3, rel=1e-3)
    assert compute_mean(work, "temperature") == approx(1e-3, rel=1e-3)


@pytest.mark.parametrize("temperature", ["1", "t > 30", "t > 30 && t < 31", "exp(-(t - 50)^2)"])
def test_the_heat_through_a_wall_sums_to_the_heat_stored(work, temperature):
    work.write_case(CAVITY)
    work.run(f'boundary.lid.temperature="{temperature}"')
    history = read_columns(work)
    heat = np.cumsum(history["heat_inflow:lid"] * history["step"])
    assert heat[-1] == approx(compute_mean(work, "temperature"), abs=0.01 * heat.max())
    assert len(heat) < 1000


@either_rank_count
def test_a_hot_spot_decays_as_the_exact_gaussian(work, ranks):
    work.write_case(CAVITY)
    work.run("mesh.cells=100", "fluid.thermal_conductivity=1", "time.end=0.02", "time.max_step=1",
             'initial.temperature="100*exp(-((x-0.5)^2+(y-0.5)^2)/0.05^2)"', ranks=ranks)
    probe = read_columns(work, "probes/probe.csv")
    assert probe["temperature:0"] == approx(100 / (1 + 1600 * probe["time"]), rel=0.02)
    assert len(probe["time"]) < 120


@pytest.mark.parametrize("case, settings, step, columns", [
    (DUCT, ["time.end=40"], 0.025, ["dye:0", "dye:1"]),
    (DUCT, ["time.end=40", "boundary.inlet.scalar.dye=1", "scalar.dye.diffusivity=1e-15"], 0.025,
     ["dye:0", "dye:1"]),
    (CAVITY, ["time.end=8", 'boundary.lid.velocity=["sign(sin(pi*t/2))", 0]'], 0.005,
     ["u:0", "u:1"]),
    (CAVITY, ["time.end=8", 'forces.body_force=["100*(y-0.5)*(t > 5 && t < 5.01)", 0]'], 0.005,
     ["u:1"]),
], ids=["pulse", "front", "square wave", "impulse"])
def test_histories_agree_with_those_of_short_fixed_steps(work, case, settings, step, columns):
    work.write_case(case)
    work.run(*settings, f"time.step={step}", out="reference")
    assert read_columns(work, out="reference")["step"] == approx(step)
    work.run(*settings)
    check_probes_against_reference(work, columns)
    assert len(work.table("history.csv")) < 500


def test_the_pressure_does_not_ring_after_a_jump_of_the_inflow(work):
    work.write_case(DUCT)
    work.run('boundary.inlet.speed="t > 5 ? 0.002 : 0.001"', "time.end=8")
    history = read_columns(work)
    is_after = history["time"] > 5
    pressure, step = history["pressure:inlet"][is_after], history["step"][is_after]
    assert pressure[0] * step[0] == approx(0.1 * 0.001, rel=0.02)  # The length times the jump.
    assert pressure[1:].min() > 0 and np.all(np.diff(pressure[:10]) < 0)


def test_the_error_falls_with_the_tolerance_and_the_limits_hold(work):
    def compute_error(*settings):
        work.run("mesh.cells=2", "time.end=10", 'forces.heat_source="2*pi*cos(2*pi*t)"', *settings)
        probe = read_columns(work, "probes/probe.csv")
        return np.abs(probe["temperature:0"] - np.sin(2 * np.pi * probe["time"])).max()

    work.write_case(CAVITY)
    assert compute_error("time.tolerance=4e-4") < compute_error() / 5
    compute_error("time.max_step=0.01")
    assert read_columns(work)["step"].max() == approx(0.01, rel=1e-3)
    work.run("boundary.lid.velocity=[1, 0]", "time.end=5", "time.courant=0.2")
    assert read_columns(work)["courant"].max() == approx(0.2, rel=0.1)


@pytest.mark.parametrize("restart_time, ranks", [(20, 1), (30, 3)])
def test_a_restart_takes_the_same_steps_and_keeps_the_rejected_count(work, restart_time, ranks):
    """The restarts follow a pulse that has steps rejected, and the second is on a jump."""
    work.write_case(CAVITY)
    settings = ("time.max_step=1", "time.write_every=10", 'boundary.lid.heat_flux="abs(t-24) < 6"',
                'forces.heat_source="exp(-((t - 15) / 0.002)^2)"', "time.reduction=1e-4",
                "solver.tolerance=1e-8")
    work.run(*settings, "time.end=40", out="reference")
    work.run(*settings, f"time.end={restart_time}")
    rejected_count = work.summary()["rejected_steps"]
    work.run(*settings, "time.end=40", "--restart", ranks=ranks)
    actual, expected = read_columns(work), read_columns(work, out="reference")
    assert actual["step"][actual["time"] > restart_time] == approx(
        expected["step"][expected["time"] > restart_time], rel=0.01)
    assert work.summary()["rejected_steps"] == rejected_count > 0
