"""The converged flow does not depend on how it was reached."""

import numpy as np
import pytest

TIGHT = "solver.tolerance=1e-10"
NO_ACCELERATION = "solver.acceleration=none"
METHODS = [
    ["solver.algorithm=simple"],
    ["solver.algorithm=simple", NO_ACCELERATION],
    ["solver.relaxation=0.6"],
    ["solver.relaxation=0.6", NO_ACCELERATION],
    ["solver.relaxation=0.9", NO_ACCELERATION],
    ["solver.acceleration=anderson"],
    ["solver.pressure.preconditioner=neumann"],
    ["solver.pressure.smoother=gauss-seidel"],
]


@pytest.fixture(params=["closed, on distorted hexahedra", "open, on bent tetrahedra"])
def gap(request, work):
    """Gives the greatest difference from the default method's velocity. The given speed is 1."""
    if request.param.startswith("closed"):
        work.cavity(cells=8, options=["--distortion", 0.2])
    else:
        work.duct(cells=3, shape="tetrahedra", options=["--bend-angle", 45, "--bend-radius", 2])
    work.run(TIGHT, out="default")
    default = work.arrays("default")["volume/velocity"]
    assert np.abs(default).max() > 0.3

    def of_run(*settings, **options):
        work.run(TIGHT, *settings, **options)
        return np.abs(work.arrays()["volume/velocity"] - default).max()
    return of_run


def test_methods_agree(gap):
    gaps = {" ".join(settings): gap(*settings) for settings in METHODS}
    print(gaps)
    assert max(gaps.values()) < 1e-6, gaps
    assert gap("solver.convection=upwind") > 1e-3


def test_rank_counts_agree(gap):
    gaps = {ranks: gap(ranks=ranks) for ranks in (2, 3, 7)}
    print(gaps)
    assert max(gaps.values()) < 1e-6, gaps


def test_back_ends_agree_and_the_cpes_route_messages(work, gap):
    difference = gap(backend="cpe")
    print(difference)
    assert difference < 1e-6
    summary = work.summary()
    assert summary["backend"] == "cpe"
    kernels = summary["cpe"]
    for kind in ("flux", "spmv"):
        assert sum(kernels[name]["routed_messages"] for name in kernels if kind in name) > 0, kind
    assert sum(kernel["dma_bytes"] for kernel in kernels.values()) > 0
    assert 0 < max(kernel["peak_ldm_bytes"] for kernel in kernels.values()) <= 65536
