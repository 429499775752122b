"""The defaults solve what plain SIMPLEC solves, to the same answer and in far fewer steps."""

import numpy as np
import pytest
from conftest import DUCT

BLOCK = """
Line(1) = {1, 2}; Line(2) = {2, 3}; Line(3) = {3, 4}; Line(4) = {4, 1};
Curve Loop(1) = {1:4}; Plane Surface(1) = {1}; Physical Surface(1) = {1};
Transfinite Curve{1, 3} = along + 1; Transfinite Curve{2, 4} = across + 1 Using Bump bump;
Transfinite Surface{1}; Recombine Surface{1};
Physical Curve("bottom") = {1}; Physical Curve("right") = {2};
Physical Curve("top") = {3}; Physical Curve("left") = {4};
"""

LID = 'boundary.top = {type = "wall", velocity = [1, 0]}\n'
STEP = '"y > 0.5 ? 24 * (y - 0.5) * (1 - y) : 0"'


def channel(speed):
    return f'boundary.left = {{type = "inlet", speed = {speed}}}\nboundary.right.type = "outlet"\n'


def block_flow(work, viscosity, boundaries, counts, length=1, top=(0, 1), bump=1):
    corners = [(0, 0), (length, 0), (length + top[0], top[1]), top]
    work.gmsh(
        "".join(f"Point({i + 1}) = {{{x}, {y}, 0}};" for i, (x, y) in enumerate(corners))
        + f"along = {counts[0]}; across = {counts[1]}; bump = {bump};" + BLOCK)
    work.write_case(f'mesh.file = "mesh.msh"\nfluid.kinematic_viscosity = {viscosity}\n'
                    f'boundary."*".type = "wall"\n{boundaries}')


def velocity(work, out):
    return work.arrays(out)["volume/velocity"]


FLOWS = {
    "aspect ratio 4000": dict(
        viscosity=1e-3, boundaries=channel(1), counts=(50, 64), length=100, bump=0.005),
    "75 degrees of non-orthogonality": dict(
        viscosity=1e-3, boundaries=LID, counts=(64, 64), top=(0.966, 0.259)),
    "Re 5000": dict(viscosity=2e-4, boundaries=LID, counts=(64, 64)),
    "separation bubbles behind a step": dict(
        viscosity=1 / 800, boundaries=channel(STEP), counts=(300, 32), length=30),
    "backflow at the outlet": dict(
        viscosity=1 / 800, boundaries=channel(STEP), counts=(60, 32), length=3),
}


@pytest.mark.parametrize("ranks", [1, 3])
@pytest.mark.parametrize("flow", FLOWS)
def test_defaults_beat_plain_iterations(work, flow, ranks):
    block_flow(work, **FLOWS[flow])
    work.run(ranks=ranks)
    work.run("solver.acceleration=none", "solver.tolerance=1e-8", out="plain")

    default, plain = work.summary(), work.summary("plain")
    plain_steps = next(row["iteration"] for row in work.table("history.csv", "plain")
                       if max(row["momentum_residual"], row["continuity_residual"]) < 1e-5)
    print(flow, default["iterations"], "cycles or", plain_steps, "iterations", default["notes"])
    # A cycle has at most four iterations on the finest level.
    assert 4 * default["iterations"] < plain_steps
    assert default["kinetic_energy"] == pytest.approx(plain["kinetic_energy"], rel=1e-4)
    assert np.abs(velocity(work, "results") - velocity(work, "plain")).max() < 1e-3
    if "backflow" in flow:
        assert min(array[:, 0].min() for name, array in work.arrays().items()
                   if name.endswith("velocity") and len(array) == 32) < -0.01


@pytest.mark.parametrize("shape, cells, grading", [("triangles", 48, 100), ("prisms", 16, 30)])
def test_stretched_triangles_along_a_curved_wall_converge(work, shape, cells, grading):
    drops = []
    for form in (shape, "quadrilaterals" if shape == "triangles" else "hexahedra"):
        work.mesh("duct", cells, form, "--grading", grading, "--cells-along", 40,
                  "--bend-angle", 90)
        work.write_case(DUCT)
        work.run("fluid.kinematic_viscosity=0.01", "solver.max_iterations=200")
        drops.append(work.summary()["boundaries"]["inlet"]["pressure"])
    assert drops[0] == pytest.approx(drops[1], rel=0.1)


def test_a_stalled_cycle_is_given_up_and_the_user_is_told(work):
    block_flow(work, **FLOWS["separation bubbles behind a step"])
    # With a relaxation given, the cycle does not overshoot, and stalls before it can blow up.
    assert "multigrid stalled" in work.run("solver.relaxation=0.9").stdout
    assert work.summary()["converged"]


def test_millimetres_in_si_units_change_nothing(work):
    work.duct(options=("--bend-angle", 45))
    work.run()
    work.run("mesh.scale=1e-3", "boundary.inlet.speed=0.01", "fluid.kinematic_viscosity=1e-6",
             "fluid.density=1000", "boundary.outlet.pressure=101325", out="small")

    large, small = work.summary(), work.summary("small")
    assert small["iterations"] == large["iterations"]
    assert np.abs(100 * velocity(work, "small") - velocity(work, "results")).max() < 1e-6
    assert small["boundaries"]["inlet"]["pressure"] - 101325 == pytest.approx(
        0.1 * large["boundaries"]["inlet"]["pressure"], rel=1e-5)


def test_a_tolerance_below_rounding_ends_soon_and_says_why(work):
    work.cavity()
    assert "rounding" in work.run("solver.tolerance=1e-30", status=3).stderr
    assert work.summary()["iterations"] < 100


def test_the_cell_peclet_number_is_that_of_a_uniform_stream(work):
    work.duct(cells=4, options=("--cells-along", 8))
    work.run("boundary.walls.type=symmetry")
    assert work.summary()["max_cell_peclet"] == pytest.approx(1 * 0.5 / 0.1, rel=1e-4)


@pytest.mark.parametrize("shape", ["triangles", "quadrilaterals"])
def test_oil_in_a_sealed_tank_stays_at_rest_under_its_weight(work, shape):
    work.write_case(f'mesh = {{generate = "cavity", shape = "{shape}", cells = 16}}\n'
                    'fluid = {kinematic_viscosity = 1e-3, density = 1000}\n'
                    'boundary."*".type = "wall"\nforces.body_force = [0, -9.81]\n')
    work.run("solver.max_iterations=100")
    assert np.abs(velocity(work, "results")).max() < 1e-5
    assert work.summary()["boundaries"]["lid"]["pressure"] == pytest.approx(-4905, rel=1e-4)


def test_a_fine_mesh_does_not_make_coarse_levels_overreact(work):
    """Its terms are so large that an imbalance well clear of rounding is a great residual."""
    work.write_case('mesh = {generate = "cavity", shape = "quadrilaterals", cells = 700}\n'
                    'fluid.kinematic_viscosity = 3e-4\n[boundary]\n'
                    'lid = {type = "wall", velocity = [1, 0]}\nwalls.type = "wall"\n')
    work.run()
    assert work.summary()["iterations"] <= 19  # With no bound on the magnifying, 23.


def test_a_hopeless_run_stops_when_every_strategy_has_stalled(work):
    block_flow(work, viscosity=2e-5, boundaries=LID, counts=(64, 64))
    message = work.run(status=3).stderr
    assert "Every solver strategy has stalled" in message
    assert "[time]" in message
    assert work.summary()["iterations"] < 6000
    assert not work.summary()["diverged"]
