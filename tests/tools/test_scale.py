"""taiflow scale, and how the solver's work changes with the ranks."""

import csv
import os
import shlex
from xml.etree import ElementTree

import numpy
import pytest

from conftest import CAVITY

LAUNCHER = shlex.quote(os.environ["MPIEXEC"]) + " -n {ranks}"
KINDS_OF_TIME = "fastest_", "", "slowest_"
ODD_NAME = "it's $HOME `id`; \"a\""

# Each mock notes the request that it is given, and then does the job at once.
MOCKS = {
    "sbatch": 'grep "^#SBATCH" "$1" >> "$NOTES"; sh "$1"',
    "srun": 'ranks=$2; shift 4; exec "$MPIEXEC" -n "$ranks" "$@"',
    "bsub": """\
if [ $# = 0 ]; then cat > script; grep "^#BSUB" script >> "$NOTES"; exec sh script; fi
echo "$*" >> "$NOTES"
while [ "$1" != -o ]; do [ "$1" = -n ] && ranks=$2; shift; done
log=$2; shift 2; "$MPIEXEC" -n "$ranks" "$@" > "$log" 2>&1; exit 0"""}


def scale(work, ranks, *options, launcher=LAUNCHER, **more):
    launch = ["--launcher", launcher] if launcher else []
    return work.taiflow("scale", "case.toml", "--ranks", ranks, *launch, *options, **more)


def rows_of(work, file="scaling/scaling.csv"):
    with open(work.path / file, newline="", encoding="utf-8") as lines:
        return list(csv.DictReader(lines))


def test_a_strong_study_reports_its_median_runs(work):
    work.generated_cavity()
    printed = scale(work, "2,1").stdout
    one, two = rows_of(work)
    medians = []
    for ranks, row in (1, one), (2, two):
        runs = [work.summary(f"scaling/ranks-{ranks}/run-{repeat}") for repeat in (1, 2, 3)]
        times = sorted(run["seconds"]["solve"] for run in runs)
        medians.append(times[1])
        assert [float(row[which + "solve_seconds"]) for which in KINDS_OF_TIME] == times
        history = work.table("history.csv", f"scaling/ranks-{ranks}/run-1")
        assert int(row["iterations"]) == len(history)
        assert int(row["pressure_iterations"]) == sum(h["pressure_iterations"] for h in history)
        assert float(row["cell_iterations_a_second"]) == pytest.approx(
            216 * len(history) / times[1])
        assert f"{times[1]:.3f}" in printed
    assert float(two["efficiency"]) == pytest.approx(medians[0] / medians[1] / 2)

    # The halos, counted afresh from the ranks of the cells.
    rank = work.arrays("scaling/ranks-2/run-1")["volume/rank"].reshape(6, 6, 6)
    around = numpy.pad(rank, 1, mode="edge")
    beside = [numpy.roll(around, step, axis)[1:-1, 1:-1, 1:-1]
              for axis in range(3) for step in (-1, 1)]
    at_border = (numpy.array(beside) != rank).any(axis=0)
    halos = sorted((at_border & (rank == r)).sum() for r in (0, 1))
    assert [float(two["halo_cells_min"]), float(two["halo_cells_max"])] == halos
    assert float(two["neighbours_mean"]) == 1
    assert float(one["halo_seconds_max"]) == float(one["reduction_seconds_max"]) == 0
    for part in "compute", "halo", "reduction", "io":
        least, mean, most = (float(two[f"{part}_seconds_{s}"]) for s in ("min", "mean", "max"))
        assert 0 < least <= mean <= most
    plot = ElementTree.parse(work.path / "scaling/scaling.svg")
    assert {"Time", "Speed-up", "Efficiency", "Million cell-steps a second", "Iterations",
            "Peak memory", "Compute", "Halo", "Reduction", "I/O"} <= set(plot.getroot().itertext())


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two cores")
def test_the_default_launcher_gives_each_thread_a_core(work):
    work.generated_cavity(4)
    scale(work, "1", "--threads", 2, "--repeat", 1, launcher=None)
    assert [(row["threads"], row["oversubscribed"]) for row in rows_of(work)] == [("2", "false")]


def test_a_study_whose_runs_were_all_stopped_says_so(work):
    work.generated_cavity(4)
    done = scale(work, "1", "--repeat", 1, "--set", "checkpoint.time_limit=1e-6", status=1)
    assert "every run was stopped" in done.stderr
    assert not (work.path / "scaling/scaling.csv").exists()


def test_a_weak_study_of_fixed_work_marks_shared_cores(work):
    work.generated_cavity(cells="[8, 6, 4]")
    one_core = {min(os.sched_getaffinity(0))}
    printed = scale(work, "1,3", "--weak", "--iterations", 2, "--repeat", 1,
                    env={**os.environ, "OMPI_MCA_hwloc_base_binding_policy": "none"},
                    preexec_fn=lambda: os.sched_setaffinity(0, one_core)).stdout
    assert [(row["cells"], row["iterations"], row["oversubscribed"]) for row in rows_of(work)] == [
        ("192", "2", "false"), (str(12 * 9 * 6), "2", "true")]
    assert "3*" in printed and "Oversubscribed" in printed and "converge" not in printed


@pytest.mark.parametrize("scheduler, launcher, request_words", [
    ("slurm", None, ["#SBATCH --ntasks=2", "#SBATCH -q short"]),
    ("lsf", LAUNCHER, ["#BSUB -n 2", "#BSUB -q short"]),
    ("bsub", None, ["-n 2 -cgsp 64", "-q short"])])
def test_jobs_keep_the_users_text_and_are_collected(work, scheduler, launcher, request_words):
    work.generated_cavity(cells=4)
    mocks = work.path.parent / "mocks"
    mocks.mkdir()
    for name, script in MOCKS.items():
        (mocks / name).write_text("#!/bin/sh\n" + script + "\n")
        (mocks / name).chmod(0o755)
    notes = mocks / "notes"
    environment = {**os.environ, "PATH": f"{mocks}:{os.environ['PATH']}", "NOTES": str(notes)}
    out = ODD_NAME
    scale(work, "2", "--scheduler", scheduler, "--job-option=-q short", "--submit", "--repeat", 1,
          "--out", out, "--set", 'boundary."lid".velocity=["1 - x*x", 0, 0]', "--iterations", 2,
          launcher=launcher, env=environment)
    assert all(words in notes.read_text() for words in request_words)
    work.taiflow("scale", "--collect", out)
    assert [row["ranks"] for row in rows_of(work, out + "/scaling.csv")] == ["2"]
    settings = work.summary(out + "/ranks-2/run-1")["settings"]
    assert settings["boundary"]["lid"]["velocity"][0] == "1 - x*x"


def test_a_failed_point_leaves_the_others_and_no_study_is_overwritten(work):
    work.generated_cavity(cells=4)
    scale(work, "1", "--scheduler", "slurm")
    assert "no run has results" in work.taiflow("scale", "--collect", "scaling", status=1).stderr
    assert "--collect" in scale(work, "1", "--out", "scaling", status=2).stderr

    only_one = """sh -c '[ {ranks} = 1 ] && exec "$@"; echo no slots; exit 9' sh"""
    done = scale(work, "1,2", launcher=only_one, status=1)
    assert "status 9" in done.stderr and "no slots" in done.stderr
    assert "ranks-2: 0 of 3 runs" in done.stdout
    assert [row["runs"] for row in rows_of(work, "scaling-2/scaling.csv")] == ["3"]
    assert "1 of the 2 ranks" in scale(work, "2", launcher="N={ranks}", status=2).stderr


@pytest.mark.parametrize("arguments, cause", [
    (["case.toml"], "--ranks"),
    (["case.toml", "--ranks", "1,0"], "--ranks"),
    (["case.toml", "--ranks", "1", "--weak"], "`generate`"),
    (["case.toml", "--ranks", "1", "--launcher", "mpirun"], "{ranks}"),
    (["case.toml", "--ranks", "2", "--project", "64"], "--backend cpe"),
    (["case.toml", "--ranks", "1", "--launcher", "N={ranks}"], "mesh.cgns"),
    (["case.toml", "--ranks", "1", "--scheduler", "lsf", "--job-option", "a\nb"], "one line"),
    (["--collect", "."], "study.json"),
    (["--collect", ".", "--weak"], "--weak")])
def test_bad_studies_are_refused(work, arguments, cause):
    work.write_case(CAVITY)
    assert cause in work.taiflow("scale", *arguments, status=2).stderr


def test_a_projection_agrees_with_the_run_that_it_did_not_see(work):
    work.generated_cavity(cells=16)
    printed = scale(work, "2,4", "--weak", "--backend", "cpe", "--iterations", 2, "--repeat", 1,
                    "--project", "64,4096").stdout
    assert "A projection, not a measurement" in printed
    _, run, near, far = rows_of(work, "scaling/projection.csv")
    assert abs(float(run["step_seconds_error"])) < 0.2
    assert abs(float(run["loops_error"])) < 0.1
    assert (run["source"], far["source"]) == ("run", "projected")
    assert int(far["levels"]) == int(near["levels"]) + 2
    assert 0 < float(far["efficiency"]) < float(near["efficiency"]) < 1


def test_coarse_levels_move_onto_fewer_ranks_at_no_cost_in_steps(work):
    work.generated_cavity(cells=24)
    work.run(out="alone")
    work.run(ranks=12)
    alone, shared = work.summary("alone"), work.summary()
    for count in "iterations", "pressure_iterations":
        assert shared[count] < 1.25 * alone[count]
    assert shared["kinetic_energy"] == pytest.approx(alone["kinetic_energy"], rel=1e-4)
    ranks = [level["ranks"] for level in shared["by_rank"]["levels"]]
    assert ranks[0] == 12 > ranks[1] > ranks[2] == ranks[-1] == 1


def test_ranks_may_have_no_cells(work):
    work.generated_cavity(cells="[2, 2, 1]")
    work.run(out="alone")
    work.run(ranks=6)
    assert work.summary()["by_rank"]["levels"][0]["ranks"] == 4
    assert work.summary()["kinetic_energy"] == pytest.approx(
        work.summary("alone")["kinetic_energy"], rel=1e-4)
