"""Meshes that a case generates in place of a file, and their partition."""

import os
import subprocess

import numpy
import pytest


def generate(work, keys):
    text = (work.path / "case.toml").read_text(encoding="utf-8")
    work.write_case(text.replace('file = "mesh.cgns"', keys))


def test_a_generated_mesh_gives_the_results_of_its_file(work):
    work.duct(shape="prisms", options=["--grading", 2, "--distortion", 0.2])
    work.run(out="file")
    generate(work, 'generate = "duct"\ncells = [12, 6, 6]\nshape = "prisms"\nlength = 4\n'
                   'grading = 2\ndistortion = 0.2')
    work.run(ranks=3)
    expected, arrays = work.arrays("file"), work.arrays()
    assert arrays.keys() == expected.keys()
    for name in arrays:
        if name.endswith(("points", "topology")):
            assert numpy.array_equal(arrays[name], expected[name]), name
        elif name.endswith("velocity"):
            assert numpy.allclose(arrays[name], expected[name], atol=1e-3), name


@pytest.mark.parametrize("keys, cause, ranks", [
    ('generate = "cavity"\ncells = 4\nfile = "mesh.cgns"', "both `file` and `generate`", 1),
    ('generate = "cavity"\ncells = 4\nlength = 2', "length", 1),
    ('generate = "cavity"\ncells = [4]', "a list of two or three", 1),
    ('generate = "cavity"\ncells = 100000', "any number of ranks is 2147483647; lower `cells`", 1),
    ('generate = "cavity"\ncells = 1200', "on each of 3 ranks, so lower `cells`", 3)])
def test_impossible_recipes_are_refused(work, keys, cause, ranks):
    work.cavity(cells=1)
    generate(work, keys)
    assert cause in work.run(status=2, ranks=ranks).stderr


@pytest.mark.parametrize("shape, cells", [("hexahedra", 16), ("tetrahedra", 10)])
def test_the_partition_is_nearly_as_good_as_that_of_metis(work, shape, cells):
    work.mesh("duct", cells, shape, "--bend-angle", 90)
    command = [os.environ["MPIEXEC"], "-n", "5", os.environ["MEASURE_PARTITION"], "mesh.cgns"]
    done = subprocess.run(command, cwd=work.path, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0 and "of METIS's" in done.stdout, done.stdout + done.stderr
