"""Each way to fail gives its exit status and one message, alone and under MPI."""

import resource
import subprocess

import h5py
import pytest
from conftest import command_line, either_rank_count


@either_rank_count
@pytest.mark.parametrize("setting, cause", [
    ("solver.tolerence=1e-3", "Did you mean `tolerance`?"),
    ("mesh.file=absent.cgns", "absent.cgns"),
    ("boundary.floor.type=wall", 'no boundary of the mesh matches "floor"'),
    ("boundary.outlet.type=wall", "case.toml:5: inflow with no way out"),
    ("boundary.inlet.speed=log(y-0.1)", "no finite value at"),
    ("sample=[{name='far', points=[[9, 0, 0]]}]", "outside the mesh"),
])
def test_bad_input_is_status_2_and_destroys_nothing(work, ranks, setting, cause):
    work.duct()
    work.results.mkdir()
    (work.results / "summary.json").write_text("earlier")
    assert cause in work.run(setting, ranks=ranks, status=2).stderr
    assert work.result_files() == ["summary.json"]


@either_rank_count
@pytest.mark.parametrize("arguments, cause", [
    ("", "no command"),
    ("rum case.toml", 'no command "rum"'),
    ("run case.toml --backend gpu", "--backend"),
    ("run absent.toml", "absent.toml: cannot read"),
    ("run mesh.cgns", "taiflow init"),
    ("run case.toml --out mesh.cgns/results", "cannot write results here"),
])
def test_bad_arguments_are_status_2_before_any_solving(work, ranks, arguments, cause):
    work.duct()
    done = work.taiflow(*arguments.split(), ranks=ranks, status=2)
    assert cause in done.stderr
    assert done.stdout == ""


@either_rank_count
def test_an_unconverged_run_is_status_3_with_its_results_marked(work, ranks):
    work.cavity()
    assert "max_iterations" in work.run("solver.max_iterations=2", ranks=ranks, status=3).stderr
    assert (work.summary()["converged"], work.summary()["iterations"]) == (False, 2)
    with h5py.File(work.results / "solution.h5") as file:
        assert dict(file.attrs) == {"converged": 0, "format_version": 1}


@either_rank_count
def test_divergence_is_status_3_and_sets_the_old_solution_aside(work, ranks):
    work.cavity(cells=16, shape="quadrilaterals")
    work.run()
    done = work.run(
        "fluid.kinematic_viscosity=1e-9", "solver.algorithm=simple", "solver.convection=linear",
        "solver.acceleration=none", "solver.relaxation=0.999", ranks=ranks, status=3)
    assert "unlikely to be laminar" in done.stdout
    assert "It began at iteration" in done.stderr
    assert work.result_files() == [
        "history.csv", "previous/history.csv", "previous/report.html", "previous/report/mesh.json",
        "previous/report/slice.svg", "previous/solution.h5", "previous/solution.xdmf",
        "previous/summary.json", "report.html", "report/mesh.json", "summary.json"]
    assert "<b>Diverged</b>" in (work.results / "report.html").read_text("utf-8")
    assert work.summary("results/previous")["converged"]
    assert work.summary()["diverged"]


def test_a_file_that_does_not_fit_is_status_1_and_leaves_no_part(work):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (150_000, 150_000))

    work.cavity(cells=16)
    assert "solution.h5" in work.run(status=1, preexec_fn=limit_file_size).stderr
    assert work.result_files() == ["history.csv"]


def test_a_last_step_that_is_not_finite_replaces_no_checkpoint(work):
    work.cavity()
    work.run("solver.max_iterations=2", status=3)
    saved = (work.results / "checkpoint.h5").read_bytes()
    done = work.run("--restart", "solver.max_iterations=3", "boundary.lid.velocity=[1e-30, 0, 0]",
                    status=3)
    assert "diverged" in done.stderr
    assert (work.results / "checkpoint.h5").read_bytes() == saved


@pytest.mark.parametrize("arguments", ["run case.toml", "mesh convert mesh.cgns -o copy.cgns"])
def test_a_lack_of_memory_is_named_wherever_it_strikes(work, arguments):
    def run_within(kilobytes):
        return subprocess.run(
            command_line(arguments.split()), cwd=work.path, capture_output=True, encoding="utf-8",
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, [kilobytes << 10] * 2),
            timeout=120, check=False)

    work.cavity()
    own = "taiflow: "  # The loader's messages start with the program's path.
    coarse = range(8_000, 400_000, 4_000)
    start = next((limit for limit in coarse if run_within(limit).stderr.startswith(own)), None)
    if start is None:
        pytest.skip("this build cannot start in a small address space, as under a sanitizer")
    # From the least in which the program starts, up to the least in which it succeeds.
    has_started = False
    for step in range(200):
        done = run_within(start - 4_000 + 200 * step + step**4 // 100)
        if done.returncode == 0:
            break
        has_started = has_started or done.stderr.startswith(own)
        assert not has_started or (done.returncode, "out of memory" in done.stderr) == (1, True)
    assert has_started and done.returncode == 0


def test_convert_does_not_replace_its_input(work):
    work.cavity()
    before = (work.path / "mesh.cgns").read_bytes()
    done = work.taiflow("mesh", "convert", "mesh.cgns", "-o", "./mesh.cgns", status=2)
    assert "would be lost" in done.stderr
    assert (work.path / "mesh.cgns").read_bytes() == before
