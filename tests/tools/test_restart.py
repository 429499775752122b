"""Checkpoints, restarts, and starting from the results of another run."""

import shutil
from pathlib import Path

import h5py
import numpy as np
import pytest
from pytest import approx

TIGHT = "solver.tolerance=1e-10"
FIXTURE = Path(__file__).parent / "checkpoint_version_1"


def run_three_steps(work, *settings, **options):
    work.run(TIGHT, "solver.max_iterations=3", *settings, status=3, **options)


@pytest.mark.parametrize("before, after", [
    ({"ranks": 1}, {"ranks": 3}),
    ({"ranks": 3}, {"ranks": 2, "backend": "cpe"}),
    ({"backend": "cpe"}, {}),
])
def test_a_restart_reaches_the_same_answer_on_other_ranks_and_back_ends(work, before, after):
    work.duct(cells=3, shape="prisms")
    settings = TIGHT, "fluid.density=1000", "boundary.outlet.pressure=1e5"
    work.run(*settings, out="whole")
    run_three_steps(work, *settings, **before)
    stopped = work.table("history.csv")
    work.run(*settings, "--restart", **after)

    history = work.table("history.csv")
    assert history[:3] == stopped
    assert [row["iteration"] for row in history] == list(range(1, work.summary()["iterations"] + 1))
    assert history[3]["momentum_residual"] < stopped[-1]["momentum_residual"]
    assert work.summary()["restarted_at"] == 3
    whole, resumed = work.arrays("whole"), work.arrays()
    assert resumed["volume/velocity"] == approx(whole["volume/velocity"], abs=1e-8)
    assert resumed["volume/pressure"] == approx(whole["volume/pressure"], abs=1e-4)


def test_a_converged_run_restarts_from_its_solution(work):
    work.duct()
    work.run("fluid.density=1000", TIGHT, ranks=2)
    assert "checkpoint.h5" not in work.result_files()
    assert "restarting from" in work.run("fluid.density=1000", "--restart", ranks=3).stdout
    assert work.summary()["iterations"] == 1
    assert "another mesh" in work.run("mesh.scale=2", "--restart", ranks=2, status=2).stderr


def test_a_checkpoint_of_version_1_opens(work):
    """No release may change these files, or this test."""
    shutil.copy(FIXTURE / "mesh.msh", work.path)
    shutil.copy(FIXTURE / "case.toml", work.path)
    work.run(f"--restart-from={FIXTURE / 'checkpoint.h5'}", "solver.acceleration=none",
             "solver.relaxation=0.01", "solver.max_iterations=6", ranks=2, status=3)
    *_, saved, resumed = work.table("history.csv")
    assert (saved["iteration"], resumed["iteration"]) == (5, 6)
    assert resumed["kinetic_energy"] == approx(saved["kinetic_energy"], rel=0.01)


def change_version(path):
    with h5py.File(path, "r+") as file:
        file.attrs["checkpoint_format_version"] = 2


def change_a_value(path):
    with h5py.File(path, "r+") as file:
        file["fields/0"][7] += 1e-9


def drop_a_field(path):
    with h5py.File(path, "r+") as file:
        del file["fields/1"]


@pytest.mark.parametrize("damage, ranks, cause", [
    (change_version, 1, "has format version 2, and this taiflow reads version 1"),
    (change_a_value, 2, "pressure does not match its checksum"),
    (drop_a_field, 1, "arrays are missing"),
    (lambda path: path.write_bytes(path.read_bytes()[:5000]), 1, "cut short"),
    (lambda path: shutil.copy(path.with_name("solution.h5"), path), 1, "not a checkpoint"),
])
def test_a_checkpoint_that_cannot_be_trusted_is_refused_and_kept(work, damage, ranks, cause):
    work.cavity()
    run_three_steps(work)
    damage(work.results / "checkpoint.h5")
    before = {name: (work.results / name).read_bytes() for name in work.result_files()}
    message = work.run("--restart", ranks=ranks, status=2).stderr
    assert "results/checkpoint.h5" in message and cause in message
    assert before == {name: (work.results / name).read_bytes() for name in work.result_files()}


def test_a_restart_that_does_not_fit_its_checkpoint_is_refused(work):
    def refusal(*settings):
        return work.run("--restart", *settings, status=2).stderr

    work.cavity(cells=8, shape="quadrilaterals")
    assert "no checkpoint to restart from" in refusal()
    run_three_steps(work)
    assert "Raise solver.max_iterations" in refusal("solver.max_iterations=3")
    assert "another mesh than mesh.cgns: by its fingerprint" in refusal("mesh.scale=1.000001")
    work.cavity(cells=4)
    assert "another mesh than mesh.cgns: by its fingerprint, its cells" in refusal()
    work.cavity(cells=5)
    assert "it has 64 cells, not 125" in refusal()
    work.generated_cavity(3)
    assert "another mesh than the one that case.toml generates: it has 64" in refusal()


def test_a_restart_says_what_has_changed(work):
    work.cavity()
    run_three_steps(work)
    output = work.run("--restart", "fluid.kinematic_viscosity=0.1").stdout
    assert "[fluid] has changed" in output and "[boundary]" not in output


def test_a_copy_of_the_visible_files_restarts(work):
    work.cavity()
    run_three_steps(work)
    shutil.rmtree(work.results / ".taiflow")
    work.run("--restart")


def test_a_new_run_keeps_the_checkpoint_that_it_finds(work):
    work.cavity()
    run_three_steps(work)
    first = (work.results / "checkpoint.h5").read_bytes()
    assert "now in results/previous-1/" in work.run("checkpoint.every_iterations=2").stdout
    assert "now in results/previous-2/" in work.run().stdout
    assert "previous" not in work.run().stdout
    assert (work.results / "previous-1/checkpoint.h5").read_bytes() == first
    work.run("--restart-from=results/previous-1/checkpoint.h5")
    assert work.summary()["restarted_at"] == 3


@pytest.mark.parametrize("coarse, fine, ranks", [
    ("hexahedra", "tetrahedra", 1), ("prisms", "hexahedra", 3),
    ("triangles", "quadrilaterals", 2)])
def test_a_result_on_another_mesh_is_carried_over(work, coarse, fine, ranks):
    """Uniform shear is exact on both meshes, so only a good interpolation starts near it."""
    shear = ("fluid.density=1000", "boundary.lid.velocity=[1, 0, 0]", "boundary.walls.type=inlet",
             "boundary.walls.velocity=['y', 0, 0]", "solver.acceleration=none")
    work.cavity(cells=8, shape=coarse)
    work.run(*shear, out="coarse")
    work.cavity(cells=11, shape=fine)
    errors = []
    for start in (), ("initial.from=coarse",):
        work.run(*shear, *start, TIGHT, "solver.max_iterations=1", "solver.relaxation=0.01",
                 ranks=ranks, status=3)
        errors.append(abs(6 * work.summary()["kinetic_energy"] - 1))
    assert errors[1] < 0.03 and errors[0] > 0.1


def test_a_start_from_elsewhere_changes_no_answer(work):
    work.duct(cells=4)
    work.run(out="coarse")
    work.duct(cells=6, shape="prisms")
    work.run(TIGHT, out="afresh")
    work.run(TIGHT, "initial.from=coarse/solution.xdmf", ranks=2)
    velocities = (work.arrays(out)["volume/velocity"] for out in ("results", "afresh"))
    assert np.abs(np.subtract(*velocities)).max() < 1e-8
    assert "outside that flow's mesh" in work.run("initial.from=coarse", "mesh.scale=3").stdout
    assert "initial.from: mesh.cgns: this is not" in work.run(
        "initial.from=mesh.cgns", ranks=2, status=2).stderr
