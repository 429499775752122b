"""VTK, which ParaView is built on, opens the results."""

import json

import h5py
import numpy as np
import pytest
from pytest import approx
from vtk_blocks import cell_arrays
from vtkmodules.vtkFiltersVerdict import vtkCellSizeFilter
from vtkmodules.vtkIOXdmf3 import vtkXdmf3Reader


def read_blocks(path):
    """For each block by name, its cell arrays, with the sizes that VTK gives its cells."""
    reader = vtkXdmf3Reader()
    reader.SetFileName(str(path))
    sizes = vtkCellSizeFilter()
    sizes.SetInputConnection(reader.GetOutputPort())
    sizes.Update()
    return cell_arrays(sizes.GetOutput())


@pytest.mark.parametrize("shape, ranks", [
    ("hexahedra", 1), ("prisms", 2), ("tetrahedra", 3), ("quadrilaterals", 2), ("triangles", 1)])
def test_vtk_finds_the_figures_of_the_summary(work, shape, ranks):
    work.duct(shape=shape, cells=4)
    work.run(ranks=ranks)
    summary = work.summary()
    blocks = read_blocks(work.results / "solution.xdmf")
    assert set(blocks) == {"volume", "inlet", "outlet", "walls"}
    of_cells, of_faces = ("Volume", "Area") if summary["dimension"] == 3 else ("Area", "Length")

    cells = blocks["volume"]
    assert cells["velocity"].shape == (summary["cells"], 3)
    assert cells[of_cells].sum() == approx(4)
    energy = np.average((cells["velocity"] ** 2).sum(axis=1) / 2, weights=cells[of_cells])
    assert energy == approx(summary["kinetic_energy"], rel=1e-5)
    for name, figures in summary["boundaries"].items():
        faces = blocks[name]
        assert faces[of_faces].sum() == approx(figures["area"])
        assert np.average(faces["pressure"], weights=faces[of_faces]) == approx(figures["pressure"])


def test_values_lie_on_their_own_cells_and_faces(work):
    work.duct(shape="quadrilaterals")
    work.run("boundary.inlet.speed=y", ranks=3)
    with h5py.File(work.results / "solution.h5") as file:
        inlet = next(g for g in file["boundaries"].values() if g.attrs["name"] == b"inlet")
        ends = inlet["points"][()][inlet["topology"][()].reshape(-1, 4)[:, 2:]]
        assert inlet["velocity"][:, 0] == approx(ends.mean(axis=1)[:, 1])
        volume = file["volume"]
        centres = volume["points"][()][volume["topology"][()].reshape(-1, 5)[:, 1:]].mean(axis=1)
        velocity = volume["velocity"][()]

    work.run("boundary.inlet.speed=y", f"sample=[{{name='c', points={centres.tolist()}}}]")
    assert [row["u"] for row in work.table("samples/c.csv")] == approx(velocity[:, 0], abs=1e-4)


@pytest.mark.parametrize("stored, name", [
    ('a/b <é> & "c", d'.encode(), 'a/b <é> & "c", d'),
    ("entrée\t".encode("latin-1") + b"1", "entr%E9e%091")])
def test_boundary_names_stay_text(work, stored, name):
    """In a Gmsh file, which can hold any name: a square of two triangles."""
    (work.path / "square.msh").write_bytes(
        b'$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$PhysicalNames\n3\n1 1 "' + stored + b'"\n'
        b'1 2 "outlet"\n1 3 "walls"\n$EndPhysicalNames\n'
        b"$Nodes\n4\n1 0 0 0\n2 1 0 0\n3 1 1 0\n4 0 1 0\n$EndNodes\n$Elements\n6\n"
        b"1 1 2 1 1 4 1\n2 1 2 2 2 2 3\n3 1 2 3 3 1 2\n4 1 2 3 3 3 4\n"
        b"5 2 2 4 4 1 2 3\n6 2 2 4 4 1 3 4\n$EndElements\n")
    work.write_case(work.taiflow("init", "square.msh").stdout)
    key = "boundary." + json.dumps(name)
    work.run(key + ".type=inlet", key + ".speed=1", "fluid.kinematic_viscosity=1")

    assert work.summary()["boundaries"][name]["flow"] == approx(-1)
    assert work.table("history.csv")[-1]["flow:" + name] == approx(-1)
    assert name in read_blocks(work.results / "solution.xdmf")
