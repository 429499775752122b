"""No signal, kill, full disk or second run loses a run's work."""

import os
import random
import resource
import shlex
import signal
import subprocess
import time

import h5py
import pytest
from conftest import (REPORT_FILES, command_line, kill_job, ranks_of, run_arguments, wait_for,
                      without_sanitizers)
from pytest import approx

ENDLESS = ("solver.acceleration=none", "solver.relaxation=1e-4", "solver.tolerance=1e-12",
           "solver.max_iterations=1e9")
ALWAYS_SAVING = "checkpoint.every_iterations=1"


def wait_for_a_step(work, process):
    history = work.results / "history.csv"
    wait_for(process, lambda: history.exists() and history.read_text().count("\n") > 1)


def saved_steps(work):
    if not (work.results / "checkpoint.h5").exists():
        return 0
    with h5py.File(work.results / "checkpoint.h5", locking=False) as file:
        return int(file.attrs["steps"])


@pytest.fixture
def cavity(work):
    work.cavity(cells=10)
    return work


@pytest.mark.parametrize("number, ranks", [
    (signal.SIGTERM, 1), (signal.SIGINT, 1), (signal.SIGUSR1, 1), (signal.SIGTERM, 3)])
def test_a_signal_to_one_rank_saves_the_run_and_stops_it(cavity, number, ranks):
    with cavity.running(*ENDLESS, ranks=ranks) as process:
        wait_for_a_step(cavity, process)
        os.kill(ranks_of(process)[-1], number)
        _, errors = process.communicate(timeout=100)
    assert process.returncode == 3
    assert errors.count(f"stopped on {number.name}") == 1 and "--restart" in errors
    summary = cavity.summary()
    assert summary["stopped"] and not summary["converged"]
    assert saved_steps(cavity) == summary["iterations"]
    cavity.run("--restart", "solver.max_iterations=1e9")


def test_a_signal_to_the_launcher_saves_the_run(cavity, monkeypatch):
    """SIGKILL follows after this timeout, which must cover a step and a checkpoint. On shared cores
    each of their collective calls waits for the scheduler."""
    monkeypatch.setenv("OMPI_MCA_odls_base_sigkill_timeout", "5")
    with cavity.running(*ENDLESS, ranks=2) as process:
        wait_for_a_step(cavity, process)
        process.terminate()
        process.communicate(timeout=100)
    assert saved_steps(cavity) == len(cavity.table("history.csv")) > 0


def test_a_run_stops_for_its_time_limit_and_keeps_the_earlier_results(cavity):
    cavity.run()
    earlier = (cavity.results / "solution.h5").read_bytes()
    for flags in (), ("--restart",):
        message = cavity.run(*ENDLESS, *flags, "checkpoint.time_limit=0.3", status=3).stderr
        assert "before the time limit of 0.3 s" in message
        assert saved_steps(cavity) == cavity.summary()["iterations"]
        assert (cavity.results / "previous/solution.h5").read_bytes() == earlier
        rows = len(cavity.table("previous/history.csv"))
        assert rows == cavity.summary("results/previous")["iterations"]
    cavity.run("--restart", "solver.max_iterations=1e9")
    assert not (cavity.results / "previous").exists()


def test_checkpoints_come_by_the_clock(cavity):
    with cavity.running(*ENDLESS, "checkpoint.every_seconds=0.01") as process:
        wait_for(process, lambda: saved_steps(cavity) > 0)
        first = saved_steps(cavity)
        wait_for(process, lambda: saved_steps(cavity) > first)


@pytest.mark.parametrize("ranks, kills", [(1, 25), (2, 3)])
def test_a_run_that_is_killed_again_and_again_reaches_its_answer(cavity, ranks, kills):
    """It spends most of its time on checkpoints. Each restart verifies the last one's checksums."""
    chance = random.Random(ranks)
    cavity.run("solver.tolerance=1e-10")
    answer = cavity.arrays()["volume/velocity"]
    for _ in range(kills):
        steps = saved_steps(cavity)
        flags = ["--restart"] if steps else []
        with cavity.running(*ENDLESS, ALWAYS_SAVING, *flags, ranks=ranks) as process:
            wait_for(process, lambda: saved_steps(cavity) > steps)
            time.sleep(chance.uniform(0, 0.02))
            kill_job(process)
        assert (cavity.arrays()["volume/velocity"] == answer).all()
    cavity.run("solver.tolerance=1e-10", "--restart")
    assert cavity.arrays()["volume/velocity"] == approx(answer, abs=1e-8)
    iterations = [row["iteration"] for row in cavity.table("history.csv")]
    assert iterations == list(range(1, cavity.summary()["iterations"] + 1))
    assert cavity.result_files() == [
        "checkpoint.h5", "history.csv", *REPORT_FILES, "solution.h5", "solution.xdmf",
        "summary.json"]


@pytest.mark.parametrize("ranks, room", [(1, 8), (1, 36), (1, 100), (2, 36), (2, 130)])
def test_a_full_disk_is_reported_and_spares_the_checkpoint_and_results(cavity, ranks, room):
    """The results lie on a small disk of their own, with `room` kilobytes free."""
    private = ["unshare", "--map-root-user", "--mount"]
    if subprocess.run([*private, "true"], check=False).returncode != 0:
        pytest.skip("this system does not let a user mount a small disk")
    cavity.run("solver.max_iterations=2", status=3)
    solution = (cavity.results / "solution.h5").read_bytes()
    run = shlex.join(command_line(run_arguments([ALWAYS_SAVING, "--restart"], "disk"), ranks))
    script = f"""set -e; mkdir disk; mount -t tmpfs -o size=2m none disk
        mv results/* results/.t* disk
        head -c $(( ($(df -k --output=avail disk | tail -1) - {room}) * 1024 )) /dev/zero >disk/fill
        {run} || status=$?; cp -a disk/. results; exit $status"""
    done = subprocess.run([*private, "sh", "-c", script], cwd=cavity.path, capture_output=True,
                          encoding="utf-8", timeout=120, check=False)
    assert done.returncode == 1, done.stderr
    assert done.stderr.count("taiflow: ") == 1
    assert "No space left" in done.stderr or "disk" in done.stderr.split(": ", 2)[2]
    assert (cavity.results / "solution.h5").read_bytes() == solution
    assert not [name for name in cavity.result_files() if name.startswith(".taiflow/drafts/")]
    cavity.run("--restart")


def test_a_checkpoint_past_the_limit_of_file_size_spares_the_one_before(cavity):
    cavity.run("solver.max_iterations=2", status=3)
    done = cavity.run(ALWAYS_SAVING, "--restart", status=1, preexec_fn=lambda: resource.setrlimit(
        resource.RLIMIT_FSIZE, (20_000, 20_000)))
    assert "iteration 3 was not saved. The one before it is intact" in done.stderr
    cavity.run("--restart")
    assert cavity.summary()["restarted_at"] == 2


def test_two_runs_cannot_share_a_folder(cavity):
    with cavity.running(*ENDLESS) as process:
        wait_for_a_step(cavity, process)
        for done in cavity.run(ranks=2, status=2), cavity.run("--restart", status=2):
            assert f"another run (process {process.pid} on" in done.stderr
        assert process.poll() is None
    cavity.run()


@pytest.mark.parametrize("name", ["summary.json", "solution.h5", "samples/line.csv"])
def test_a_file_that_no_run_wrote_is_not_replaced(cavity, name):
    (cavity.results / "samples").mkdir(parents=True)
    (cavity.results / name).write_text("mine")
    message = cavity.run("sample=[{name='line', points=[[0.5, 0.5, 0.5]]}]", status=2).stderr
    assert f"results/{name}: this run would replace that file" in message
    assert cavity.result_files() == [name] and (cavity.results / name).read_text() == "mine"


@pytest.mark.parametrize("limit", [
    pytest.param(resource.RLIMIT_NOFILE, marks=without_sanitizers), resource.RLIMIT_FSIZE])
def test_a_rank_that_fails_alone_ends_the_job_with_one_message(cavity, limit):
    with cavity.running(*ENDLESS, ranks=2) as process:
        wait_for_a_step(cavity, process)
        victim = ranks_of(process)[-1]
        resource.prlimit(victim, limit, (0, 0))
        os.kill(victim, signal.SIGUSR1)
        _, errors = process.communicate(timeout=100)
    assert process.returncode == 1
    assert errors.count("taiflow: ") == errors.count("was not saved") == 1


def test_a_folder_that_a_rank_cannot_see_is_refused_before_solving(cavity):
    (cavity.path / "elsewhere").mkdir()
    run = [os.environ["TAIFLOW"], "run", cavity.path / "case.toml", "--out", "results"]
    done = subprocess.run(
        [os.environ["MPIEXEC"], "-n", "1", *run, ":", "-n", "1", "-wdir", "elsewhere", *run],
        cwd=cavity.path, capture_output=True, encoding="utf-8", timeout=120, check=False)
    assert (done.returncode, done.stdout) == (2, "")
    assert done.stderr.count("rank 1 cannot write results here") == 1
