"""The observed order of velocity on Kovasznay's exact flow, at a Reynolds number of 40."""

import subprocess
from pathlib import Path

import numpy as np
import pytest

GMSH_CUBE = Path(__file__).parents[2] / "tools/comparison/geometry/cavity-tet.geo"
DECAY = 20 - np.hypot(20, 2 * np.pi)

# The flow is tilted, so that it has all three components and lines up with no mesh.
ALONG = np.array([6, 2, 3]) / 7
ACROSS = np.array([-3, 6, 2]) / 7

HEXAHEDRON_FACES = [[0, 3, 2, 1], [4, 5, 6, 7], [0, 1, 5, 4], [1, 2, 6, 5], [2, 3, 7, 6],
                    [3, 0, 4, 7]]
TETRAHEDRON_FACES = [[0, 2, 1], [0, 1, 3], [1, 2, 3], [2, 0, 3]]


def velocity_formulas():
    s, t = (f"({x}*x + {y}*y + {z}*z)" for x, y, z in (ALONG, ACROSS))
    along = f"(1 - exp({DECAY}*{s}) * cos(2*pi*{t}))"
    across = f"({DECAY}/(2*pi) * exp({DECAY}*{s}) * sin(2*pi*{t}))"
    return [f"{a} * {along} + {b} * {across}" for a, b in zip(ALONG, ACROSS)]


def exact_velocity(points):
    size, phase = np.exp(DECAY * points @ ALONG), 2 * np.pi * points @ ACROSS
    return (np.outer(1 - size * np.cos(phase), ALONG)
            + np.outer(DECAY / (2 * np.pi) * size * np.sin(phase), ACROSS))


def volumes_and_centroids(corners):
    """By tetrahedra, each from the middle of the cell and the middle of a face to an edge."""
    middle = corners.mean(axis=1, keepdims=True)
    volumes, moments = 0, 0
    for face in HEXAHEDRON_FACES if corners.shape[1] == 8 else TETRAHEDRON_FACES:
        a = corners[:, face] - middle
        b, c = np.roll(a, -1, axis=1), a.mean(axis=1, keepdims=True)
        parts = (np.cross(a, b) * c).sum(axis=2, keepdims=True) / 6
        volumes += parts.sum(axis=1)
        moments += (parts * (a + b + c) / 4).sum(axis=1)
    return volumes[:, 0], middle[:, 0] + moments / volumes


def spacing_and_error(work, mesh, convection):
    work.write_case(
        f'[mesh]\nfile = "{mesh}"\n[fluid]\nkinematic_viscosity = 0.025\n'
        f'[boundary."*"]\ntype = "inlet"\nvelocity = {velocity_formulas()}\n')
    work.run(f"solver.convection={convection}")
    arrays = work.arrays()
    velocity = arrays["volume/velocity"]
    cells = arrays["volume/topology"].reshape(len(velocity), -1)[:, 1:]
    volumes, centroids = volumes_and_centroids(arrays["volume/points"][cells])
    assert volumes.sum() == pytest.approx(1)
    squares = ((velocity - exact_velocity(centroids)) ** 2).sum(axis=1)
    return len(cells) ** (-1 / 3), np.sqrt(volumes @ squares)


def hexahedra(work, n, *options):
    work.taiflow("mesh", "cavity", "--cells", n, *options, "-o", f"{n}.cgns")
    return f"{n}.cgns"


def distorted_hexahedra(work, n):
    return hexahedra(work, n, "--distortion", 0.25)


def delaunay_tetrahedra(work, n):
    subprocess.run(["gmsh", GMSH_CUBE, "-3", "-v", "1", "-setnumber", "n", str(n), "-o",
                    work.path / f"{n}.msh"], check=True)
    return f"{n}.msh"


@pytest.mark.parametrize("make_mesh, sizes, least_order", [
    (hexahedra, (18, 27, 40), 1.9),
    (distorted_hexahedra, (18, 27, 40), 1.7),
    (delaunay_tetrahedra, (8, 13, 20), 1.7)])
def test_velocity_is_of_second_order(work, make_mesh, sizes, least_order):
    meshes = [make_mesh(work, n) for n in sizes]
    orders = {}
    for convection in ("linear", "linear-upwind"):
        spacings, errors = np.transpose([spacing_and_error(work, m, convection) for m in meshes])
        orders[convection] = np.polyfit(np.log(spacings), np.log(errors), 1)[0]
        print(make_mesh.__name__, convection, errors, f"order {orders[convection]:.2f}")
    assert min(orders.values()) >= least_order, orders
