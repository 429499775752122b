"""What a time-dependent run writes, and how it restarts."""

import shutil

import h5py
import numpy as np
import pytest
from conftest import kill_job, wait_for
from pytest import approx
from vtk_blocks import cell_arrays
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline
from vtkmodules.vtkIOXdmf3 import vtkXdmf3Reader

# All the fluid moves as one, with u = 2 + sin(2 pi t), and its dye grows as t.
SLOSHING = """\
mesh = {generate = "cavity", shape = "quadrilaterals", cells = 4}
fluid = {kinematic_viscosity = 0.01, density = 1000}
boundary."*" = {type = "inlet", velocity = ["2 + sin(2*pi*t)", 0], scalar.dye = "t"}
scalar.dye = {diffusivity = 0.01, source = 1}
initial.velocity = [2, 0]
time = {end = 1.3, step = 0.005, write_every = 0.25, average_from = 0.3}
sample = [{name = "pair", points = [[0.3, 0.4], [0.8, 0.6]]}]
"""

SHAKEN = """\
mesh = {generate = "cavity", shape = "quadrilaterals", cells = 8}
fluid = {kinematic_viscosity = 0.1, density = 3}
boundary.lid = {type = "wall", velocity = ["1 + sin(2*pi*1.37*t)", 0]}
boundary.walls.type = "wall"
time = {end = 6, step = 0.02, write_every = 0.1, average_from = 0.1}
sample = [{name = "centre", points = [[0.5, 0.5]]}]
reference = {speed = 2, length = 5}
"""
UNAVERAGED = SHAKEN.replace(", average_from = 0.1", "")


def frames_in_vtk(path):
    """By time, and then by block: the arrays."""
    reader = vtkXdmf3Reader()
    reader.SetFileName(str(path))
    reader.UpdateInformation()
    frames = {}
    for time in reader.GetOutputInformation(0).Get(vtkStreamingDemandDrivenPipeline.TIME_STEPS()):
        reader.UpdateTimeStep(time)
        frames[time] = cell_arrays(reader.GetOutputDataObject(0))
    return frames


@pytest.mark.parametrize("ranks", [1, 2])
def test_frames_probes_and_averages_follow_a_known_flow(work, ranks):
    work.write_case(SLOSHING)
    output = work.run("solver.max_iterations=5", ranks=ranks).stdout
    assert "Reached t = 1.3 s after 260 steps" in output

    frames = frames_in_vtk(work.results / "solution.xdmf")
    assert list(frames) == approx([0, 0.25, 0.5, 0.75, 1, 1.25, 1.3])
    for time, blocks in frames.items():
        assert list(blocks) == ["volume", "lid", "walls"]
        volume, lid, _ = blocks.values()
        assert volume["velocity"][:, 0] == approx(2 + np.sin(2 * np.pi * time), abs=5e-3)
        assert lid["dye"] == approx(time, abs=1e-5)
    with h5py.File(work.results / "series/000003.h5") as frame:
        assert "points" not in frame["volume"] and frame.attrs["time"] == approx(0.75)

    rows = work.table("probes/pair.csv")
    assert [row["time"] for row in rows] == approx(np.linspace(0, 1.3, 261))
    for row in rows[5:]:
        phase = 2 * np.pi * row["time"]
        assert (row["u:1"], row["dye:0"]) == approx((2 + np.sin(phase), row["time"]), abs=5e-3)
        assert row["p:0"] - row["p:1"] == approx(1000 * np.pi * np.cos(phase), abs=60)
    assert work.table("samples/pair.csv")[1]["u"] == rows[-1]["u:1"]

    arrays = work.arrays()
    assert arrays["volume/mean_velocity"][:, 0] == approx(2, abs=1e-3)
    assert arrays["volume/rms_velocity"][:, 0] == approx(0.5**0.5, abs=3e-3)
    assert arrays["volume/mean_dye"] == approx(0.8, abs=1e-3)
    assert "mean_velocity" in (work.results / "last.xdmf").read_text()


@pytest.mark.parametrize("stepping", ["step = 0.02", "courant = 0.2"])
def test_a_walls_force_has_the_frequency_that_shakes_it(work, stepping):
    work.write_case(SHAKEN.replace("step = 0.02", stepping))
    work.run("time.average_from=3", "time.write_every=6")
    lid = work.summary()["boundaries"]["lid"]
    force, coefficient = lid["force_in_time"], lid["force_coefficient_in_time"]
    assert force["frequency"][0] == approx(1.37, rel=1e-3) and force["frequency"][2] is None
    assert coefficient["strouhal"][0] == approx(1.37 * 5 / 2, rel=1e-3)
    rows = work.table("history.csv")
    times = np.linspace(3, 6, 30001)
    drag = np.interp(times, [row["time"] for row in rows], [row["force_x:lid"] for row in rows])
    assert (force["mean"][0], force["min"][0]) == approx((drag.mean(), drag.min()), rel=1e-3)
    assert coefficient["min"][0] == approx(drag.min() / (3 * 2**2 * 5 / 2), rel=1e-3)


@pytest.mark.parametrize("ranks", [1, 2])
def test_steps_follow_a_formula_in_fluid_at_rest(work, ranks):
    work.write_case("""\
mesh = {generate = "cavity", shape = "quadrilaterals", cells = 4}
fluid = {kinematic_viscosity = 1, thermal_conductivity = 1}
boundary."*".type = "wall"
forces.heat_source = "2*pi*cos(2*pi*t)"
initial.temperature = 0
time.end = 10
sample = [{name = "centre", points = [[0.4, 0.4]]}]
""")
    work.run(ranks=ranks)
    rows = work.table("probes/centre.csv")
    assert 350 < len(rows) < 800
    for row in rows:
        assert row["temperature:0"] == approx(np.sin(2 * np.pi * row["time"]), abs=0.02)


def test_a_force_that_settles_has_no_frequency(work):
    work.write_case(SHAKEN)
    work.run("boundary.lid.velocity=[1, 0]", "time.write_every=6")
    assert work.summary()["boundaries"]["lid"]["force_in_time"]["frequency"] == [None] * 3


def test_a_killed_run_goes_on_with_no_row_or_frame_lost_or_doubled(work):
    work.write_case(SHAKEN)
    strict = "time.reduction=1e-4", "solver.tolerance=1e-8"
    work.run(*strict, out="whole")
    work.run(*strict, "time.end=1", ranks=2)
    with work.running(*strict, "--restart", "time.end=1000") as process:
        wait_for(process, (work.results / "series/000020.h5").exists)
        kill_job(process)
    assert len(frames_in_vtk(work.results / "solution.xdmf")) >= 11
    work.run(*strict, "--restart", ranks=3)

    assert work.summary()["restarted_at"] == 50
    for name, key in ("history.csv", "force_x:lid"), ("probes/centre.csv", "u:0"):
        resumed, whole = ([[row["time"], row[key]] for row in work.table(name, out)]
                          for out in ("results", "whole"))
        assert np.array(resumed) == approx(np.array(whole), abs=1e-4), name
    resumed, whole = work.arrays(), work.arrays("whole")
    for name in "velocity", "mean_velocity", "rms_velocity", "mean_pressure":
        assert resumed[f"volume/{name}"] == approx(whole[f"volume/{name}"], abs=1e-4), name
    assert list(frames_in_vtk(work.results / "solution.xdmf")) == approx(np.linspace(0, 6, 61))
    assert len(list(work.results.glob("series/*"))) == 61
    assert "Raise time.end" in work.run("--restart", status=2).stderr


def test_a_restart_may_add_a_scalar(work):
    work.write_case(SHAKEN)
    work.run("time.end=0.2")
    work.run("time.end=0.4", "--restart", "scalar.dye={diffusivity=1, source=1}")
    known = [not np.isnan(row["scalar_residual"]) for row in work.table("history.csv")]
    assert known == [False] * 10 + [True] * 10
    frames = frames_in_vtk(work.results / "solution.xdmf")
    assert ["dye" in blocks["volume"] for blocks in frames.values()] == [False] * 3 + [True] * 2


def earlier_runs(work):
    return sorted(int(path.name.split("-")[1]) for path in work.results.glob("previous-*"))


def test_mistaken_new_runs_lose_nothing_of_a_series_and_it_can_go_on(work):
    work.write_case(UNAVERAGED)
    work.run("time.end=0.5")
    files = {name: (work.results / name).read_bytes() for name in work.result_files()}
    done = work.run("time.end=1000", "checkpoint.time_limit=1e-3", status=3)
    assert "add --restart --out results/previous-1" in done.stdout
    work.run("time.end=0.1")
    work.run("time.end=0.1")
    assert files == {name: (work.results / "previous-1" / name).read_bytes() for name in files}
    work.run("time.end=0.6", "--restart", out="results/previous-1")
    work.run("time.end=0.1")
    assert len(frames_in_vtk(work.results / "previous-1/solution.xdmf")) == 7


def test_the_command_that_continues_an_earlier_run_can_be_pasted(work):
    work.write_case(UNAVERAGED)
    work.run("time.end=0.04", out="my $run")
    assert "--restart --out 'my $run/previous-1'" in work.run("time.end=0.04", out="my $run").stdout


def test_quick_runs_do_not_pile_up_and_no_other_is_deleted(work):
    def run_anew():
        return work.run("time.end=0.04").stdout

    work.write_case(UNAVERAGED)
    with work.running("time.end=1000") as process:  # 1 has frames, and no checkpoint.
        wait_for(process, (work.results / "series/000001.h5").exists)
    run_anew()
    work.run("time.end=0.1", "--restart")  # 2 is a restart.
    run_anew()
    shutil.copy(work.results / "previous-2/checkpoint.h5", work.path)
    (work.path / "checkpoint.h5").replace(work.results / "checkpoint.h5")  # 3 has the user's.
    for _ in range(4):
        assert "deleted" not in run_anew()
    (work.results / "previous-5/notes.txt").write_text("mine")
    assert "results/previous-4/ are deleted" in run_anew()
    assert "results/previous-5/ are deleted" in run_anew()
    assert earlier_runs(work) == [1, 2, 3, 5, 6, 7, 8]
    assert [path.name for path in (work.results / "previous-5").iterdir()] == ["notes.txt"]
    assert [path.name for path in work.results.glob("checkpoint*")] == ["checkpoint.h5"]

    work.run("time.end=0.1", "--restart-from=results/previous-6")  # Its frames come before these.
    run_anew()
    run_anew()
    assert earlier_runs(work) == [1, 2, 3, 5, 6, 8, 9, 10, 11]


def test_only_a_run_that_starts_at_a_default_temperature_says_so(work):
    note, heat = "starts at a temperature of 0", "fluid.thermal_conductivity=1"
    work.write_case(UNAVERAGED)
    work.run("time.end=0.04")
    assert note in work.taiflow("check", "case.toml", "--set", heat).stdout
    assert note in work.run("time.end=0.08", heat, "--restart").stdout
    assert note not in work.run("time.end=0.12", heat, "--restart").stdout
    assert note in work.run("time.end=0.04", heat).stdout


def test_a_restart_that_would_drop_the_averages_is_refused(work):
    work.write_case(UNAVERAGED)
    work.run("time.end=0.2", "time.average_from=0.1")
    assert "time.average_from = 0.1" in work.run("time.end=0.3", "--restart", status=2).stderr
    work.run("time.end=0.3", "--restart-from=results", out="other")
    assert "volume/mean_velocity" in work.arrays()


def test_a_restart_spares_a_probe_whose_columns_change(work):
    work.write_case(SHAKEN)
    work.run("time.end=0.2")
    probe = (work.results / "probes/centre.csv").read_bytes()
    done = work.run("time.end=0.3", "scalar.dye.diffusivity=0.1", "--restart")
    assert "previous-1/probes/" in done.stdout
    assert (work.results / "previous-1/probes/centre.csv").read_bytes() == probe


def test_a_steady_checkpoint_starts_a_run_in_time(work):
    work.cavity()
    work.run("checkpoint.every_iterations=1")
    steady = work.summary()["kinetic_energy"]
    assert "is of a steady run" in work.run("--restart", "time={end=0.1, step=0.05}").stdout
    energies = [row["kinetic_energy"] for row in work.table("history.csv")]
    assert energies == approx([steady] * 2, rel=1e-3)
