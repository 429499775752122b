"""`taiflow mesh` writes files that cgnscheck accepts and that read back as they should."""

import csv
import json
import math
import subprocess

import pytest
from conftest import MESHES


def manifest():
    if not MESHES.is_dir():
        return [pytest.param(None, marks=pytest.mark.skip(f"there is no {MESHES}"))]
    with open(MESHES / "manifest.tsv", newline="") as file:
        return [pytest.param(row, id=row["file"]) for row in csv.DictReader(file, delimiter="\t")]


def findings(work, file):
    return json.loads(work.taiflow("check", file, "--json").stdout)


def accepted_findings(work, file):
    report = subprocess.run(["cgnscheck", file], cwd=work.path, capture_output=True, check=True)
    assert b"checking complete" in report.stdout and b"ERROR" not in report.stdout + report.stderr
    return findings(work, file)


def areas(mesh):
    return {name: boundary["area"] for name, boundary in mesh["boundaries"].items()}


def write_square(work, names):
    """Two triangles in Gmsh's format 2.2, with a name for each side."""
    groups = "".join(f'1 {k + 1} "{name}"\n' for k, name in enumerate(names))
    sides = "".join(f"{k} 1 2 {k} {k} {k} {k % 4 + 1}\n" for k in (1, 2, 3, 4))
    (work.path / "square.msh").write_text(
        f"$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$PhysicalNames\n4\n{groups}$EndPhysicalNames\n"
        "$Nodes\n4\n1 0 0 0\n2 1 0 0\n3 1 1 0\n4 0 1 0\n$EndNodes\n"
        f"$Elements\n6\n{sides}5 2 0 1 2 3\n6 2 0 1 3 4\n$EndElements\n", encoding="utf-8")


@pytest.mark.parametrize("shape, dimension, per_box", [
    ("hexahedra", 3, 1), ("prisms", 3, 2), ("tetrahedra", 3, 6),
    ("quadrilaterals", 2, 1), ("triangles", 2, 2)])
@pytest.mark.parametrize("grading", [1, 4])
def test_cavities_and_ducts_in_every_form(work, shape, dimension, per_box, grading):
    common = ["--cells", 3, "--shape", shape, "--grading", grading, "-o", "mesh.cgns"]
    work.taiflow("mesh", "cavity", *common)
    cavity = accepted_findings(work, "mesh.cgns")
    assert (cavity["dimension"], cavity["shapes"]) == (dimension, {shape: per_box * 3**dimension})
    assert areas(cavity) == pytest.approx({"lid": 1, "walls": 2 * dimension - 1})

    for angle in (0, 90):
        work.taiflow("mesh", "duct", *common, "--length", 6, "--cells-along", 60,
                     "--bend-angle", angle)
        duct = accepted_findings(work, "mesh.cgns")
        assert duct["cells"] == per_box * 60 * 3**(dimension - 1)
        assert duct["volume"] == pytest.approx(6, rel=1e-3)
        assert areas(duct) == pytest.approx(
            {"inlet": 1, "outlet": 1, "walls": 12 * (dimension - 1)}, rel=1e-3)
        assert duct["extent"]["high"][1] == pytest.approx(5.5 - math.pi / 2 if angle else 1)


def test_convert_says_which_names_cgns_cannot_hold(work):
    long = "the left wall of the first étage, "
    write_square(work, ["in/out", long + "upper", long + "lower", "ZoneBC"])
    done = work.taiflow("mesh", "convert", "square.msh", "-o", "square.cgns", ranks=3)
    assert done.stdout.count("CGNS cannot hold the name") == 3
    assert areas(accepted_findings(work, "square.cgns")) == {
        "in_out": 1, "the left wall of the first étag": 1, "the left wall of the first ét_2": 1,
        "ZoneBC": 1}


def test_a_failed_conversion_leaves_the_old_file(work):
    (work.path / "old.cgns").write_text("earlier")
    (work.path / "foreign.msh").write_text("no mesh")
    done = work.taiflow("mesh", "convert", "foreign.msh", "-o", "old.cgns", status=2)
    assert "neither" in done.stderr
    (work.path / "folder").mkdir()
    done = work.taiflow("mesh", "cavity", "--cells", 2, "-o", "folder", status=2)
    assert "not a plain file" in done.stderr
    assert sorted(path.name for path in work.path.iterdir()) == [
        "folder", "foreign.msh", "old.cgns"]
    assert (work.path / "old.cgns").read_text() == "earlier"


@pytest.mark.parametrize("row", manifest())
def test_meshes_from_other_programs_convert_unchanged(work, row):
    is_refused = row["cells"] == "0" or "stored twice" in row["quirks"]
    work.taiflow("mesh", "convert", MESHES / row["file"], "-o", "new.cgns", status=2 * is_refused)
    if is_refused:
        return
    old, new = findings(work, MESHES / row["file"]), accepted_findings(work, "new.cgns")
    assert new["cells"] == int(row["cells"])
    assert new["volume"] == pytest.approx(float(row["volume"]), rel=1e-6)
    assert areas(new) == pytest.approx(
        {name.replace("/", "_"): area for name, area in areas(old).items()})
    assert [b.get("family") for b in new["boundaries"].values()] == [
        b.get("family") for b in old["boundaries"].values()]
