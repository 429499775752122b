"""`taiflow check` and `taiflow init`, and what they do with meshes that cannot be used."""

import itertools
import json
import math
import resource

import h5py
import numpy
import pytest
from conftest import either_rank_count, without_sanitizers
from pytest import approx
from vtkmodules.vtkIOXdmf3 import vtkXdmf3Reader


def replace_values(file, node, **dataset):
    del file[f"Base/Zone/{node}/ data"]
    file.create_dataset(f"Base/Zone/{node}/ data", **dataset)


@either_rank_count
def test_the_quality_file_leads_to_the_worst_cell(work, ranks):
    work.cavity(cells=5)
    with h5py.File(work.path / "mesh.cgns", "r+") as file:
        file["Base/Zone/GridCoordinates/CoordinateX/ data"][215] = 1.3  # The corner (1, 1, 1).
    work.results.mkdir()
    (work.results / "summary.json").write_text("earlier")
    done = work.taiflow("check", "mesh.cgns", "--json", "--out", "results", ranks=ranks)
    assert work.result_files() == ["quality.h5", "quality.xdmf", "summary.json"]

    quality = json.loads(done.stdout)["quality"]
    assert math.dist(quality["aspect_ratio"]["where"], [1, 1, 1]) < 0.2
    reader = vtkXdmf3Reader()
    reader.SetFileName(str(work.results / "quality.xdmf"))
    reader.Update()
    fields = reader.GetOutputDataObject(0).GetCellData()
    for name, measure in quality.items():
        values = [fields.GetArray(name).GetValue(cell) for cell in range(125)]
        assert max(values) == approx(measure["worst"])
        assert name == "closedness" or (values[124], values[0]) == approx(
            (max(values), name == "aspect_ratio"))


def write_box_with_sliver(work, thickness):
    """A cube of 6000 tetrahedra, and one more that is as thick as given, and otherwise a square."""
    points = [(x, y, z) for z in range(11) for y in range(11) for x in range(11)]
    cells = [numpy.cumsum([1 + x + 11 * y + 121 * z, *steps]) for x, y, z in points
             if max(x, y, z) < 10 for steps in itertools.permutations([1, 11, 121])]
    points += [(20, 0, 0), (21, 1, 0), (21, 0, thickness), (20, 1, thickness)]
    cells.append(range(len(points) - 3, len(points) + 1))
    (work.path / "mesh.msh").write_text("\n".join([
        f"$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$Nodes\n{len(points)}",
        *(f"{n} {x} {y} {z}" for n, (x, y, z) in enumerate(points, 1)),
        f"$EndNodes\n$Elements\n{len(cells)}",
        *(f"{n} 4 0 {' '.join(map(str, cell))}" for n, cell in enumerate(cells, 1)),
        "$EndElements\n"]))


@either_rank_count
def test_check_finds_a_sliver_and_gives_a_verdict(work, ranks):
    write_box_with_sliver(work, thickness=0.02)
    findings = json.loads(work.taiflow("check", "mesh.msh", "--json", ranks=ranks).stdout)
    expected_angle = 180 - 2 * math.degrees(math.atan(0.02 * math.sqrt(2)))
    [sliver] = findings["slivers"]["worst"]
    assert (findings["verdict"], findings["slivers"]["count"]) == ("fair", 1)
    assert [sliver["angle"], *sliver["where"]] == approx([expected_angle, 20.5, 0.5, 0.01])
    assert findings["quality"]["sliver_angle"]["worst"] == sliver["angle"]
    text = work.taiflow("check", "mesh.msh", ranks=ranks).stdout
    assert "Warning: 1 sliver," in text and "Verdict: the mesh is fair" in text

    write_box_with_sliver(work, thickness=0.2)
    text = work.taiflow("check", "mesh.msh", ranks=ranks).stdout
    assert "Warning" not in text and "Verdict: the mesh is good" in text


@pytest.mark.parametrize("shape, expected_verdict", [
    ("hexahedra", "good"), ("quadrilaterals", "good"), ("prisms", "poor"), ("tetrahedra", "poor"),
    ("triangles", "poor")])
def test_thin_cells_are_not_slivers(work, shape, expected_verdict):
    """The diagonal faces of stretched cells are far from orthogonal, which is another defect."""
    work.mesh("duct", 4, shape, "--length", 1000, "--cells-along", 4)
    findings = json.loads(work.taiflow("check", "mesh.cgns", "--json").stdout)
    assert findings["slivers"] == {"count": 0, "worst": []}
    assert findings["verdict"] == expected_verdict


@either_rank_count
def test_prism_layers_on_a_curved_wall_are_good(work, ranks):
    work.gmsh("""
        Point(1) = {0, 0, 0}; Point(2) = {1, 0, 0}; Point(3) = {0, 1, 0}; Circle(1) = {2, 1, 3};
        Transfinite Curve{1} = 13;
        wall[] = Extrude{0, 0, 1}{Curve{1}; Layers{8};};
        Extrude{Surface{wall[1]}; Layers{{1, 1, 1}, {0.002, 0.005, 0.01}}; Recombine;}""")
    findings = json.loads(work.taiflow("check", "mesh.msh", "--json", ranks=ranks).stdout)
    assert findings["quality"]["aspect_ratio"]["worst"] > 30
    assert set(findings["shapes"]) == {"prisms"}
    assert (findings["verdict"], findings["slivers"]["count"]) == ("good", 0)


@pytest.mark.parametrize("shape, cells", [
    ("hexahedra", 48), ("tetrahedra", 24), ("quadrilaterals", 400)])
@without_sanitizers
def test_the_memory_estimate_is_near_the_peak_of_a_run(work, shape, cells):
    work.cavity(cells=cells, shape=shape)
    estimate = json.loads(work.taiflow("check", "case.toml", "--json").stdout)
    assert not work.results.exists()
    work.run("solver.max_iterations=2", status=3)
    assert 1 / 1.5 < estimate["estimated_memory_bytes"] / work.summary()["peak_memory_bytes"] < 1.5


def test_gmsh_faces_without_a_name_must_be_in_the_case(work):
    work.gmsh(
        'SetFactory("OpenCASCADE"); Box(1) = {0, 0, 0, 1, 1, 1}; Mesh.MeshSizeMin = 0.5;\n'
        'Physical Surface("lid") = {4}; Physical Surface("walls") = {1:3};\n'
        'Physical Volume(1) = 1;\n', "box")
    work.cavity()
    done = work.taiflow("check", "case.toml", "--set", "mesh.file=box.msh", status=2)
    assert 'no condition is given for the mesh\'s boundary "unnamed"' in done.stderr
    assert "[boundary.unnamed]" in work.taiflow("init", "box.msh").stdout


@either_rank_count
@pytest.mark.parametrize("entries, cause", [
    (2**31 - 8, "more than the file has room for"), (2**20, "need 8 each")])
def test_sizes_that_the_file_cannot_hold_are_refused(work, ranks, entries, cause):
    work.cavity(cells=2)
    with h5py.File(work.path / "mesh.cgns", "r+") as file:
        replace_values(file, "cells/ElementConnectivity", shape=(entries,), dtype="i4")
    assert cause in work.taiflow("check", "mesh.cgns", ranks=ranks, status=2).stderr


def test_a_file_that_was_not_written_to_its_end_gets_one_line(work):
    work.cavity(cells=2)
    whole = (work.path / "mesh.cgns").read_bytes()
    for damaged in (whole[:5000], whole[:5000].ljust(len(whole), b"\0")):
        (work.path / "mesh.cgns").write_bytes(damaged)
        message = work.taiflow("check", "mesh.cgns", status=2).stderr
        assert "cut short" in message and message.count("\n") == 1


@without_sanitizers
def test_a_mesh_too_large_for_the_memory_is_refused_before_it_is_read(work):
    work.cavity(cells=24)
    cells = 10**7
    with h5py.File(work.path / "mesh.cgns", "r+") as file:
        replace_values(file, "cells/ElementConnectivity", shape=(8 * cells,), dtype="i4")
        file["Base/Zone/cells/ElementRange/ data"][1] = cells
    done = work.taiflow("check", "mesh.cgns", status=2,
                        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9)))
    assert "needs about 3.2 GB of memory, and this process can have 1.0 GB" in done.stderr


def test_compressed_arrays_may_be_larger_than_their_file(work):
    work.cavity(cells=30)
    with h5py.File(work.path / "mesh.cgns", "r+") as file:
        coordinates = [f"GridCoordinates/Coordinate{axis}" for axis in "XYZ"]
        for node in ["cells/ElementConnectivity", *coordinates]:
            values = numpy.array(file[f"Base/Zone/{node}/ data"])
            replace_values(file, node, data=values, compression="gzip", shuffle=True)
    with (h5py.File(work.path / "mesh.cgns") as file,
          h5py.File(work.path / "small.cgns", "w") as small):
        small.attrs.update(file.attrs)
        for name in file:
            file.copy(name, small)
    assert (work.path / "small.cgns").stat().st_size < 30**3 * 32
    assert json.loads(work.taiflow("check", "small.cgns", "--json").stdout)["volume"] == approx(1)
