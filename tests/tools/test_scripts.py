"""The scripts that validate the examples and that measure speed."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from pytest import approx

TOP = Path(__file__).parents[2]
sys.path.insert(0, str(TOP / "tools"))
from comparison.timing import Arrival, Ending, arrival, fewest_steps, has_settled  # noqa: E402
from validation.checks import orders_of  # noqa: E402


def table_from(work, script, *arguments, status=0):
    done = subprocess.run(
        [sys.executable, "-B", TOP / "tools" / script, *map(str, arguments),
         "--work", work.path, "--taiflow", os.environ["TAIFLOW"]],
        capture_output=True, encoding="utf-8")
    assert done.returncode == status, done.stdout + done.stderr
    names, _, *rows = ([cell.strip() for cell in line.split("|")[1:-1]]
                       for line in done.stdout.splitlines())
    return [dict(zip(names, row, strict=True)) for row in rows]


def test_every_example_meets_its_figures_on_a_coarse_mesh(work):
    page = Path(shutil.copy(TOP / "docs/validation.md", work.path))
    before = page.read_text().splitlines()
    rows = table_from(work, "validate.py", "--coarse", "--page", page)
    folders = {file.parent.name for file in TOP.glob("cases/*/case.toml")}
    assert {row["Case"].split(",")[0] for row in rows} == folders

    # The page has a row for each figure, and nothing else in it changes.
    changed = [new for old, new in zip(before, page.read_text().splitlines(), strict=True)
               if new != old]
    assert changed == ["| " + " | ".join(row.values()) + " |" for row in rows]
    assert page.with_suffix(".png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("name, right, wrong", [
    ("cavity-2d", '"linear"', '"upwind"'), ("square-duct", '"wall"', '"symmetry"'),
    ("heated-duct", "temperature = 1", "heat_flux = 1"), ("heated-cavity", "-0.71]", "-1]")])
def test_a_wrong_flow_fails_its_validation(work, name, right, wrong):
    case = shutil.copytree(TOP / "cases" / name, work.path / "copy") / "case.toml"
    case.write_text(case.read_text().replace(right, wrong))
    rows = table_from(work, "validate.py", "--coarse", case.parent, status=1)
    assert {row["Verdict"] for row in rows} == {"OUT"}


def test_orders_come_from_successive_differences():
    assert orders_of([16, 4, 2]) == [2, 1]
    assert orders_of([1, 0, 0]) == [0, 0]


def test_the_search_finds_the_fewest_steps_that_meet_the_error():
    assert 100 <= fewest_steps(lambda steps: 10 / steps**2, enough=1000) <= 103
    assert Ending(1, [3, 4, 0, 0, 0, 5]).error(Ending(1, [0] * 6)) == approx(5)


def test_a_figure_arrives_when_it_last_enters_the_band():
    assert arrival([1, 2, 3, 4, 5], [0, 2, 2.0003, 1.9999, 2]) == Arrival(4, 4, 2)
    assert arrival([1, 2], [-2, -2]) == Arrival(1, 1, -2)


def test_a_figure_that_still_creeps_has_not_settled():
    assert not has_settled([1 + 1e-7 * k for k in range(1000)])
    assert has_settled([1 - 0.9**k for k in range(200)])


def test_the_comparison_sets_taiflow_beside_a_stored_time(work):
    arguments = ["solve", "--stored", "--small", "--cases", "cavity-hex", "--repeats", 1]
    assert table_from(work, "compare.py", *arguments, status=1) == []
    (work.path / "cavity-hex-32/solve-1.json").write_text(
        '{"seconds": 1000, "iteration": 7, "converged_figure": 1}')
    row, mean = table_from(work, "compare.py", *arguments, "--ranks", 1)
    seconds = float(row["taiflow, s (cycles)"].split()[0])
    assert float(row["Ratio"]) == approx(1000 / seconds, rel=0.05)
    assert mean["Ratio"] == f"**{row['Ratio']}**"
    assert float(row["Its error"]) < 1e-4


def test_the_heated_comparison_follows_the_nusselt_number(work):
    arguments = ["heated", "--stored", "--cases", "heated-2d", "--repeats", 1]
    assert table_from(work, "compare.py", *arguments, status=1) == []
    (work.path / "heated-2d-128/solve-1.json").write_text(
        '{"seconds": 1000, "iteration": 7, "converged_figure": 1}')
    row, _ = table_from(work, "compare.py", *arguments)
    assert float(row["taiflow's"]) == approx(8.885, rel=2e-3)  # OpenFOAM's, on this mesh.


def test_the_share_of_two_cores_is_that_of_the_copies_speed_up(work):
    rows = table_from(work, "compare.py", "cores", "--small", "--repeats", 1)
    assert [row["Cells"] for row in rows] == ["4,096 hexahedra", "3,072 tetrahedra"]
    for row in rows:
        copy, threads = float(row["Each of two copies, s"]), float(row["Two threads, s"])
        share = float(row["Threads' share"].split("%")[0]) / 100
        rounding = 0.0005
        assert (copy - rounding) / (threads + rounding) / 2 - 0.005 <= share
        assert share <= (copy + rounding) / (threads - rounding) / 2 + 0.005


def test_growth_has_a_row_for_each_size(work):
    rows = table_from(work, "compare.py", "growth", "--sizes", 12, 16, "--repeats", 1)
    assert [row["Cells"] for row in rows] == ["12^3", "16^3"]
    assert rows[0]["Over the first row"] == "1.00"
