"""`taiflow solve` and the linear benchmarks, against SciPy and HPCG's published residuals."""

import json

import numpy as np
import pytest
from scipy import sparse
from scipy.io import mmread, mmwrite

BANNER = "%%MatrixMarket matrix coordinate real general\n"


def laplacian(n=12):
    line = sparse.diags([-1, 2, -1], [-1, 0, 1], (n, n))
    return sparse.kronsum(line, line)


def solve(work, matrix="A.mtx", rhs="b.mtx", *options, ranks=1):
    """Checks the answer with SciPy, and returns the figures."""
    done = work.taiflow("solve", matrix, "--rhs", rhs, "-o", "x.mtx", "--json", *options,
                        ranks=ranks)
    a, b, x = (mmread(work.path / name) for name in (matrix, rhs, "x.mtx"))
    residual = np.linalg.norm(b - a @ x) / np.linalg.norm(b)
    figures = json.loads(done.stdout)
    assert figures["converged"] and residual < 1.001e-8
    assert figures["relative_residual"] == pytest.approx(residual, rel=1e-3, abs=1e-12)
    return figures


RANDOM = sparse.random(144, 144, 0.03, random_state=1)
CONSTRAINTS = sparse.eye(20, 144) - sparse.eye(20, 144, 50)
SYSTEMS = {
    "symmetric": (laplacian(), {}, "flexible-cg"),
    "negative": (-1e-30 * laplacian(), {"symmetry": "general"}, "flexible-cg"),
    "integer": (laplacian().astype(int), {}, "flexible-cg"),
    "dense": (laplacian(4).toarray(), {}, "flexible-cg"),
    "biharmonic": (laplacian() @ laplacian(), {}, "flexible-cg"),
    "indefinite": (laplacian() - 0.5 * sparse.eye(144), {}, "gmres"),
    "saddle": (sparse.bmat([[laplacian(), CONSTRAINTS.T], [CONSTRAINTS, None]]), {}, "gmres"),
    "general": (laplacian() + RANDOM, {}, "gmres"),
    "pattern": (sparse.eye(40) + sparse.eye(40, k=3), {"field": "pattern"}, "gmres"),
    "skew": (sparse.diags([1.0, -1.0], [-1, 1], (8, 8)), {}, "gmres"),
    "one row": (sparse.eye(1), {}, "flexible-cg"),
}


@pytest.mark.parametrize("ranks", [1, 3])
@pytest.mark.parametrize("name", SYSTEMS)
def test_it_picks_a_method_that_solves_what_scipy_writes(work, name, ranks):
    matrix, form, method = SYSTEMS[name]
    mmwrite(work.path / "A.mtx", matrix, **form)
    mmwrite(work.path / "b.mtx", np.random.default_rng(2).normal(size=(matrix.shape[0], 1)))
    assert solve(work, ranks=ranks)["method"] == method


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_file_as_people_type_it_reads_as_a_clean_one(work, newline):
    text = ("\ufeff%%matrixmarket MATRIX Coordinate Real Symmetric \n% é\n\n 2\t2 4\n"
            "1 1 +1.0D0 % half\n\n1 1 1.\n1 2 -1\n% more\n2 2 .2e1")
    (work.path / "A.mtx").write_bytes(text.replace("\n", newline).encode())
    assert "level" in work.taiflow("solve", "A.mtx", "-o", "x.mtx").stdout
    assert mmread(work.path / "x.mtx").ravel() == pytest.approx([1, 1])


@pytest.mark.parametrize("text, complaint", [
    ("", "A.mtx:1: expected a first line"),
    ("\x1f\x8b", "gunzip"),
    (BANNER.replace("real", "complex"), 'the field is "complex"'),
    (BANNER + "2 3 1\n1 1 1\n", "is 2 by 3, and must be square"),
    (BANNER + "1 1 1\n1 1 nan\n", 'A.mtx:3: expected a finite number, such as -1.5e3, but found'),
    (BANNER + "1 1 1\n1 1 1e999\n", "finite number"),
    (BANNER + "1 1 1\n1 1 1,5\n", 'found "1,5"'),
    (BANNER + "1 1 1\n1 1\n5\n", "A.mtx:3: the value is missing"),
    (BANNER + "1 1 1\n0 0 1\n", 'expected a row, from 1 to 1, but found "0"'),
    (BANNER + "2 2 2\n1 1 1\n", "ends after 1 of 2 entries"),
    (BANNER + "1 1 1\n1 1 1\n1 1 1\n", "more entries than the 1 declared"),
    (BANNER + "1999999999 1999999999 1999999999\n", "too short"),
    (BANNER + "1999999999 1999999999 1\n1 1 1\n", "fewer entries than rows"),
    (BANNER.replace("general", "symmetric") + "2 2 2\n1 2 1\n2 1 1\n", "both triangles"),
])
def test_a_faulty_file_is_refused_with_its_line(work, text, complaint):
    (work.path / "A.mtx").write_bytes(text.encode("latin-1"))
    assert complaint in work.taiflow("solve", "A.mtx", status=2).stderr


def test_a_solve_that_cannot_be_done_says_why_once(work):
    mmwrite(work.path / "A.mtx", laplacian() + RANDOM)
    mmwrite(work.path / "b.mtx", np.ones((3, 1)))
    for options, status, complaint in [
        (["--method", "cg"], 2, "cg needs a symmetric matrix"),
        (["--rhs", "b.mtx"], 2, "needs a vector of 144 by 1"),
        (["--rhs", "none.mtx"], 2, "cannot read none.mtx"),
        (["-o", "./A.mtx"], 2, "would overwrite A.mtx"),
        (["--max-iterations", 2], 3, "iteration limit"),
    ]:
        ranks = 3 if "b.mtx" in options else 1
        assert complaint in work.taiflow("solve", "A.mtx", *options, ranks=ranks,
                                         status=status).stderr


@pytest.mark.parametrize("case, ranks", [("cavity", 1), ("duct", 3)])
def test_a_run_writes_systems_that_can_be_solved(work, case, ranks):
    getattr(work, case)(shape="tetrahedra", cells=4)
    work.taiflow("run", "case.toml", "--write-systems", "step", "--at-step", 2, ranks=ranks)
    pressure = solve(work, "step/pressure.mtx", "step/pressure-rhs.mtx")
    momentum = solve(work, "step/momentum.mtx", "step/momentum-rhs-x.mtx")
    assert pressure["symmetric"] and not momentum["symmetric"]
    assert pressure["rows"] == momentum["rows"] == work.summary()["cells"]


@pytest.mark.parametrize("method, preconditioner", [
    ("flexible-cg", "gauss-seidel"), ("pipelined-cg", "multigrid"), ("bicgstab", "jacobi"),
    ("gmres", "ilu0"), ("pipelined-gmres", "ic0"), ("cg", "none"),
])
def test_the_flow_is_the_same_by_any_pressure_solver(work, method, preconditioner):
    work.cavity()
    work.run("solver.tolerance=1e-8", out="usual")
    work.run("solver.tolerance=1e-8", f'solver.pressure.method="{method}"',
             f'solver.pressure.preconditioner="{preconditioner}"')
    usual = work.summary("usual")["kinetic_energy"]
    assert work.summary()["kinetic_energy"] == pytest.approx(usual, rel=1e-6)


def bench(work, *arguments, ranks=1):
    return json.loads(work.taiflow("bench", *arguments, "--json", ranks=ranks).stdout)


def test_hpcg_reproduces_the_reference_code(work):
    """The figures are those that HPCG 3.1 prints for 32^3 points on one process."""
    figures = bench(work, "hpcg", "--size", 32)
    assert figures["operations"] == 573995440
    assert figures["first_residual_norm"] == pytest.approx(722.0027700777886, rel=1e-13)
    assert [figures["reference_residuals"][i] for i in (1, 2, 5, 10)] == pytest.approx(
        [0.1832734216093043, 0.09695462122821899, 0.03345104094651714, 9.42444145837855e-05],
        rel=1e-9)
    assert 50 <= figures["iterations"] <= 52 and figures["greatest_error"] < 1e-12


def test_hpcg_on_several_ranks_keeps_up_with_its_reference(work):
    figures = bench(work, "hpcg", "--size", 16, ranks=3)
    assert 50 <= figures["iterations"] <= 52 and figures["greatest_error"] < 1e-12


def test_the_other_benchmarks_find_their_known_answers(work):
    [stencil] = bench(work, "gmres", "--dimensions", 4, "--size", 7, ranks=3)["systems"]
    assert stencil["nonzeros"] == 8 * 5**4 + 7**4
    assert [solve["error_norm"] < 1e-4 for solve in stencil["solves"].values()] == [True] * 2
    assert "left out" in work.taiflow("bench", "gmres", "--size", 1000).stdout
    for options in ([], ["--nonsymmetric"], ["--backend", "cpe"]):
        solves = bench(work, "ksp", *options, ranks=3)["solves"]
        assert [solve["error_norm"] < 1e-4 for solve in solves.values()] == [True] * 2
    mmwrite(work.path / "A.mtx", laplacian())
    assert bench(work, "spmv", "A.mtx")["rows"] == 144
