"""What a run writes."""

import json
import time

import numpy as np
import pytest
from conftest import REPORT_FILES
from pytest import approx

ACROSS = '[[sample]]\nname = "across é"\nfrom = [3, 0, 0.5]\nto = [3, 1, 0.5]\ncount = 11\n'


@pytest.mark.parametrize("ranks", [1, 2])
def test_a_run_writes_each_result_and_reports_once(work, ranks):
    work.duct(ACROSS)
    start = time.monotonic()
    output = work.taiflow("run", "case.toml", ranks=ranks).stdout
    elapsed = time.monotonic() - start

    assert output.count("Reynolds number") == output.count("Converged after") == 1
    assert "laminar" not in output
    assert work.result_files() == [
        "history.csv", *REPORT_FILES, "samples/across é.csv", "solution.h5", "solution.xdmf",
        "summary.json"]

    summary = work.summary()
    assert (summary["converged"], summary["cells"], summary["ranks"]) == (True, 432, ranks)
    assert summary["backend"] == "host" and "cpe" not in summary
    assert summary["peak_memory_bytes"] > 1e6 * ranks
    assert summary["settings"]["boundary"]["inlet"] == {
        "type": "inlet", "speed": 1, "profile": "uniform"}
    assert 0 < summary["settings"]["solver"]["relaxation"] < 1
    assert all(kernel["calls"] > 0 for kernel in summary["kernels"].values())
    inlet, outlet, walls = (summary["boundaries"][name] for name in ("inlet", "outlet", "walls"))
    assert (inlet["flow"], outlet["flow"], walls["area"]) == approx((-1, 1, 16), rel=1e-4)

    history = work.table("history.csv")
    assert [row["iteration"] for row in history] == list(range(1, summary["iterations"] + 1))
    assert 0 < summary["seconds"]["setup"] < history[-1]["seconds"] < summary["seconds"]["total"]
    assert summary["seconds"]["total"] < elapsed + 0.01
    assert history[-1]["kinetic_energy"] == summary["kinetic_energy"]
    assert history[-1]["pressure:inlet"] == inlet["pressure"]
    assert history[-1]["flow:outlet"] == outlet["flow"]


def test_samples_and_pressure_drop_are_those_of_plane_poiseuille_flow(work):
    work.duct(ACROSS, cells=32, shape="quadrilaterals")
    work.run("boundary.inlet.speed=6*y*(1-y)", "fluid.density=1000", "boundary.outlet.pressure=50")

    rows = work.table("samples/across é.csv")
    assert list(rows[0]) == list("xyzuvwp")
    assert [row["y"] for row in rows] == approx(np.linspace(0, 1, 11))
    assert rows[0]["u"] == rows[-1]["u"] == 0
    for row in rows:
        assert row["u"] == approx(6 * row["y"] * (1 - row["y"]), abs=5e-3)
        assert row["p"] == approx(50 + 1200, rel=5e-3)
    boundaries = work.summary()["boundaries"]
    assert boundaries["outlet"]["pressure"] == approx(50)
    assert boundaries["walls"]["force"][0] == approx(4 * 1200, rel=5e-3)
    pressure = work.arrays()["volume/pressure"]
    assert pressure.max() == approx(4850, rel=0.02)


def test_results_do_not_depend_on_the_rank_count(work):
    work.duct(ACROSS, cells=4, shape="prisms")
    work.run("solver.tolerance=1e-10", out="one")
    work.run("solver.tolerance=1e-10", out="five", ranks=5)

    one, five = work.arrays("one"), work.arrays("five")
    assert one.keys() == five.keys()
    assert set(five["volume/rank"]) == set(range(5))
    for name in one:
        if not name.endswith("rank"):
            assert five[name] == approx(one[name], abs=1e-6), name
    samples = (work.table("samples/across é.csv", out) for out in ("one", "five"))
    for row_one, row_five in zip(*samples):
        assert row_five == approx(row_one, abs=1e-6)


@pytest.mark.parametrize("settings", [
    ["boundary.lid={type='outlet', pressure=1e5}"],
    ["fluid={thermal_conductivity=1, thermal_expansion=1, reference_temperature=0}",
     "forces.gravity=[0, 9.81]", "boundary.lid={type='wall', temperature=1}"]])
def test_fluid_at_rest_has_force_coefficients_only_on_a_given_speed(work, settings):
    work.write_case("""mesh = {generate = "cavity", shape = "quadrilaterals", cells = 6}
        fluid.kinematic_viscosity = 0.05
        boundary."*".type = "wall"\n""")
    assert "The fluid is at rest" in work.run(*settings).stdout
    walls = work.summary()["boundaries"]["walls"]
    assert abs(walls["force"][1]) > 1 and walls["force_coefficient"] == [None] * 3
    work.run(*settings, "reference={speed=2, area=1}")
    assert work.summary()["boundaries"]["walls"]["force_coefficient"][1] == approx(
        walls["force"][1] / 2)


def test_a_new_run_removes_the_old_results_and_nothing_else(work):
    work.duct(ACROSS)
    work.run()
    (work.results / "samples/measured.csv").write_text("x,y,z,u,v,w,p\n")
    work.duct()
    work.run()
    assert [name for name in work.result_files() if "samples" in name] == ["samples/measured.csv"]


@pytest.mark.parametrize("ranks", [1, 2])
def test_check_and_init_lead_to_a_run(work, ranks):
    work.duct()
    mesh = json.loads(work.taiflow("check", "mesh.cgns", "--json", ranks=ranks).stdout)
    assert (mesh["cells"], mesh["dimension"], mesh["volume"]) == (432, 3, approx(4))
    assert mesh["boundaries"]["inlet"] == {"faces": 36, "area": approx(1)}
    assert mesh["quality"]["aspect_ratio"]["worst"] == approx(2)

    work.write_case(work.taiflow("init", "mesh.cgns", ranks=ranks).stdout)
    assert "ready to run" in work.taiflow("check", "case.toml", ranks=ranks).stdout
    assert not work.results.exists()
    work.run(ranks=ranks)
    assert work.summary()["boundaries"]["outlet"]["flow"] == approx(1, rel=1e-4)
