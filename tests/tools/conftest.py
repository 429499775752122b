"""Drives the program that $TAIFLOW names, as a user would."""

import csv
import json
import os
import signal
import subprocess
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import h5py
import pytest

CAVITY = """\
[mesh]
file = "mesh.cgns"
[fluid]
kinematic_viscosity = 0.05
[boundary.lid]
type = "wall"
velocity = [1, 0, 0]
[boundary.walls]
type = "wall"
"""

DUCT = """\
[mesh]
file = "mesh.cgns"
[fluid]
kinematic_viscosity = 0.1
[boundary.inlet]
type = "inlet"
speed = 1
[boundary.outlet]
type = "outlet"
[boundary.walls]
type = "wall"
"""

# Two degrees of a sudden expansion about x, from a diameter of 1 to 2, beginning at START radians.
EXPANSION_WEDGE = """
Point(1) = {-1, 0, 0}; Point(2) = {0, 0, 0}; Point(3) = {3, 0, 0}; Point(4) = {3, 0.5, 0};
Point(5) = {0, 0.5, 0}; Point(6) = {-1, 0.5, 0}; Point(7) = {3, 1, 0}; Point(8) = {0, 1, 0};
Rotate{{1, 0, 0}, {0, 0, 0}, START}{Point{4:8};}
Line(1) = {1, 2}; Line(2) = {2, 3}; Line(3) = {3, 4}; Line(4) = {5, 4}; Line(5) = {6, 5};
Line(6) = {1, 6}; Line(7) = {2, 5}; Line(8) = {4, 7}; Line(9) = {8, 7}; Line(10) = {5, 8};
Curve Loop(1) = {1, 7, -5, -6}; Curve Loop(2) = {2, 3, -4, -7}; Curve Loop(3) = {4, 8, -9, -10};
Plane Surface(1) = {1}; Plane Surface(2) = {2}; Plane Surface(3) = {3};
Transfinite Curve{:} = 11; Transfinite Surface{:}; Recombine Surface{:};
a[] = Extrude{{1, 0, 0}, {0, 0, 0}, Pi / 90}{Surface{1}; Layers{1}; Recombine;};
b[] = Extrude{{1, 0, 0}, {0, 0, 0}, Pi / 90}{Surface{2}; Layers{1}; Recombine;};
c[] = Extrude{{1, 0, 0}, {0, 0, 0}, Pi / 90}{Surface{3}; Layers{1}; Recombine;};
Physical Surface("back") = {1:3}; Physical Surface("front") = {a[0], b[0], c[0]};
Physical Surface("inlet") = {a[4]}; Physical Surface("outlet") = {b[2], c[3]};
Physical Surface("walls") = {a[3], c[4], c[5]}; Physical Volume("fluid") = {a[1], b[1], c[1]};
"""
PERIODIC_WEDGE_SIDES = 'boundary.back = {type = "periodic", partner = "front"}\n'

REPORT_FILES = ["report.html", "report/mesh.json", "report/slice.svg"]

# Meshes that other people made, whose licences keep them out of the project.
MESHES = Path(__file__).absolute().parents[3] / "shared" / "meshes"

either_rank_count = pytest.mark.parametrize("ranks", [1, 3])
without_sanitizers = pytest.mark.skipif(
    "TAIFLOW_SANITIZE" in os.environ, reason="a sanitizer needs memory and files of its own")


def command_line(arguments, ranks=1):
    launcher = [os.environ["MPIEXEC"], "-n", str(ranks)] if ranks > 1 else []
    return [*launcher, os.environ["TAIFLOW"], *map(str, arguments)]


def run_arguments(settings, out="results", backend=None):
    """Each of `settings` is KEY=VALUE, or else a flag."""
    words = [text if text.startswith("--") else f"--set={text}" for text in settings]
    return ["run", "case.toml", "--out", out, *words, *(["--backend", backend] if backend else [])]


def ranks_of(process):
    """The ids of the processes that a launcher has started, or else its own."""
    children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
    return [int(pid) for pid in children] or [process.pid]


def wait_for(process, condition):
    deadline = time.monotonic() + 100
    while not condition():
        assert process.poll() is None, process.communicate()
        assert time.monotonic() < deadline
        time.sleep(0.002)


def kill_job(process):
    if process.poll() is None:
        for pid in ranks_of(process):
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
    process.wait(60)


class Workspace:
    """A folder with a case in it."""

    def __init__(self, path: Path):
        self.path = path
        self.results = path / "results"
        path.mkdir()

    def taiflow(self, *arguments, ranks=1, status=0, **options):
        done = subprocess.run(
            command_line(arguments, ranks),
            cwd=self.path,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
            **options,
        )
        assert done.returncode == status, done.stdout + done.stderr
        assert done.stderr.count("taiflow: ") == (status != 0), done.stderr
        return done

    def write_case(self, text):
        (self.path / "case.toml").write_text(text, encoding="utf-8")

    def mesh(self, kind, cells, shape, *options):
        self.taiflow("mesh", kind, "--cells", cells, "--shape", shape, *options, "-o", "mesh.cgns")

    def cavity(self, more="", cells=6, shape="hexahedra", options=()):
        self.mesh("cavity", cells, shape, *options)
        self.write_case(CAVITY + more)

    def generated_cavity(self, cells=6):
        recipe = f'generate = "cavity"\ncells = {cells}'
        self.write_case(CAVITY.replace('file = "mesh.cgns"', recipe))

    def gmsh(self, geometry, name="mesh"):
        """Meshes that text into NAME.msh."""
        (self.path / f"{name}.geo").write_text(geometry)
        subprocess.run(["gmsh", "-3", "-v", "1", f"{name}.geo"], cwd=self.path, check=True)

    def write_expansion_wedge(self, start_degrees):
        self.gmsh(EXPANSION_WEDGE.replace("START", f"{start_degrees} * Pi / 180"))

    def duct(self, more="", cells=6, shape="hexahedra", options=()):
        self.mesh("duct", cells, shape, "--length", 4, *options)
        self.write_case(DUCT + more)

    def run(self, *settings, out="results", backend=None, **options):
        return self.taiflow(*run_arguments(settings, out, backend), **options)

    @contextmanager
    def running(self, *settings, ranks=1):
        """A run in the background. It is killed at the end, if it still lives."""
        with subprocess.Popen(
            command_line(run_arguments(settings), ranks), cwd=self.path, stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8",
        ) as process:
            try:
                yield process
            finally:
                kill_job(process)

    def summary(self, out="results"):
        return json.loads((self.path / out / "summary.json").read_text(encoding="utf-8"))

    def table(self, name, out="results"):
        with open(self.path / out / name, newline="", encoding="utf-8") as file:
            return [{key: float(text) for key, text in row.items()} for row in csv.DictReader(file)]

    def arrays(self, out="results"):
        """Every dataset of the solution, by its path."""
        arrays = {}
        with h5py.File(self.path / out / "solution.h5") as file:
            file.visititems(lambda name, item: arrays.update(
                {name: item[()]} if isinstance(item, h5py.Dataset) else {}))
        return arrays

    def read_boundary_array(self, boundary, field):
        with h5py.File(self.results / "solution.h5") as file:
            return next(group[field][()] for group in file["boundaries"].values()
                        if group.attrs["name"].decode() == boundary)

    def result_files(self):
        names = (str(path.relative_to(self.results)) for path in self.results.rglob("*.*"))
        return sorted(name for name in names if not name.endswith(".taiflow"))


@pytest.fixture
def work(tmp_path):
    return Workspace(tmp_path / "étude n° 1: a&b")
