"""A converged scalar balances what crosses the boundaries, and is within 1e-4 of the limit."""

import numpy as np
import pytest
from conftest import either_rank_count

MAX_CYCLES = "solver.max_iterations=300"

DUCT = """\
mesh = {generate = "duct", shape = "quadrilaterals", cells = 20, length = 20, scale = 0.001}
fluid.kinematic_viscosity = 1.5e-5
scalar.c.diffusivity = 2e-5
boundary.inlet = {type = "inlet", speed = 0.1}
boundary.outlet.type = "outlet"
boundary.walls.type = "wall"
"""

CAVITY = """\
mesh = {generate = "cavity", shape = "quadrilaterals", cells = 32}
fluid.kinematic_viscosity = 0.01
scalar.c.diffusivity = 1e-7
boundary.lid = {type = "wall", velocity = [1, 0]}
boundary.walls.type = "wall"
"""


def get_fluxes(work, output_directory="results"):
    """Returns what enters through each boundary, by diffusion and convection."""
    return {name: boundary["scalars"]["c"]["diffused"] + boundary["scalars"]["c"]["carried"]
            for name, boundary in work.summary(output_directory)["boundaries"].items()}


def set_transfer(boundary, coefficient, ambient):
    return (f"boundary.{boundary}.scalar.c="
            f"{{transfer_coefficient = {coefficient}, ambient = {ambient}}}")


@pytest.mark.parametrize("coefficient, rank_count", [(1e-8, 1), (1e-9, 3), (1e-10, 1)])
def test_what_seeps_into_a_duct_leaves_it(work, coefficient, rank_count):
    work.write_case(DUCT)
    work.run(set_transfer("walls", coefficient, 1), MAX_CYCLES, ranks=rank_count)
    fluxes = get_fluxes(work)
    assert fluxes["walls"] == pytest.approx(0.04 * coefficient, rel=1e-4, abs=0)
    assert fluxes["outlet"] / fluxes["walls"] == pytest.approx(-0.988, abs=1e-3)
    assert abs(sum(fluxes.values())) < 1e-4 * fluxes["walls"]


def test_a_tiny_rise_above_a_large_value_balances(work):
    work.write_case(DUCT)
    work.run("boundary.inlet.scalar.c.value=300", set_transfer("walls", 1e-6, 310), MAX_CYCLES)
    fluxes = get_fluxes(work)
    assert abs(sum(fluxes.values())) < 1e-4 * fluxes["walls"]


@pytest.mark.parametrize("diffusivity, rank_count", [(1e-7, 3), (1e-11, 1)])
def test_a_single_fixed_value_fills_closed_streamlines(work, diffusivity, rank_count):
    work.write_case(CAVITY)
    work.run("boundary.lid.scalar.c.value=1", f"scalar.c.diffusivity={diffusivity}",
             "scalar.c.initial=x", MAX_CYCLES, ranks=rank_count)
    assert np.abs(work.arrays()["volume/c"] - 1).max() < 1e-4


@either_rank_count
def test_closed_streamlines_between_two_values_have_one_answer(work, ranks):
    work.write_case(CAVITY)
    values = ["boundary.lid.scalar.c.value=1", "boundary.walls.scalar.c.value=0", MAX_CYCLES]
    work.run(*values, ranks=ranks)
    work.run(*values, "scalar.c.initial=1", "solver.tolerance=1e-7", out="expected")
    fluxes = get_fluxes(work)
    assert fluxes == pytest.approx(get_fluxes(work, "expected"), rel=1e-4, abs=0)
    assert fluxes["lid"] == pytest.approx(-fluxes["walls"], rel=1e-4, abs=0)
    assert np.abs(work.arrays()["volume/c"] - work.arrays("expected")["volume/c"]).max() < 1e-4


def test_two_weak_walls_set_the_level_of_a_sealed_box(work):
    work.write_case(CAVITY)
    work.run("scalar.c.diffusivity=1e-3", set_transfer("lid", 1e-10, 301),
             set_transfer("walls", 1e-10, 300), MAX_CYCLES)
    assert get_fluxes(work) == pytest.approx({"lid": 7.5e-11, "walls": -7.5e-11}, rel=1e-4, abs=0)


@pytest.mark.parametrize("condition", [
    "boundary.lid.scalar.c.value=0", set_transfer("lid", 1e-9, 5)])
def test_a_source_in_a_sealed_box_leaves_through_its_one_open_wall(work, condition):
    work.write_case(CAVITY)
    work.run("scalar.c.diffusivity=1e-5", "scalar.c.source=2", condition, MAX_CYCLES)
    assert get_fluxes(work)["lid"] == pytest.approx(-2, rel=1e-4)
