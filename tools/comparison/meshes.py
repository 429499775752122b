"""Meshes from gmsh, kept until their recipe changes."""

import shutil
from pathlib import Path

from driver import run_logged

from .cases import Case


def empty_folder(folder: Path) -> Path:
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    return folder


def gmsh_mesh(case: Case, size: int, work: Path) -> Path:
    """Returns the mesh file. Whatever is made from it goes in its folder, and so lasts as long."""
    geometry = Path(__file__).parent / "geometry" / f"{case.name}.geo"
    folder = work / f"{case.name}-{size}"
    mesh, recipe = folder / "mesh.msh", folder / "made-from.geo"
    if not recipe.exists() or recipe.read_bytes() != geometry.read_bytes():
        run_logged(
            ["gmsh", geometry, "-3", "-nt", 1, "-setnumber", "n", size, "-format", "msh22", "-o",
             mesh], empty_folder(folder) / "gmsh.log")
        shutil.copyfile(geometry, recipe)
    return mesh
