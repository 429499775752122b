"""ParaView itself opens the results, and the script that we ship draws them."""

import json
import subprocess
from pathlib import Path

import pytest
from conftest import CAVITY
from honeycomb import write_honeycomb
from pictures import read_png
from pytest import approx

RENDER_SLICE = Path(__file__).absolute().parents[2] / "tools/render_slice.py"

# For each file, its times; and at the last, each block's size and the widths of its arrays.
SURVEY = """\
import json, sys
from paraview import simple
from vtkmodules.vtkCommonDataModel import vtkCompositeDataSet

def survey(path):
    reader = simple.Xdmf3ReaderT(FileName=[path])
    times = list(reader.TimestepValues)
    sizes = simple.CellSize(Input=reader)
    sizes.UpdatePipeline(times[-1] if times else 0)
    walk, blocks = sizes.GetClientSideObject().GetOutputDataObject(0).NewIterator(), {}
    while not walk.IsDoneWithTraversal():
        data = walk.GetCurrentDataObject().GetCellData()
        name = walk.GetCurrentMetaData().Get(vtkCompositeDataSet.NAME())
        arrays = [data.GetArray(k) for k in range(data.GetNumberOfArrays())]
        blocks[name] = {array.GetName(): array.GetNumberOfComponents() for array in arrays}
        blocks[name]["size"] = sum(
            array.GetValue(k) for array in map(data.GetArray, ("Length", "Area", "Volume"))
            for k in range(array.GetNumberOfValues()))
        walk.GoToNextItem()
    return {"times": times, "blocks": blocks}

print(json.dumps([survey(path) for path in sys.argv[1:]]))
"""

IN_TIME = "time={end=0.2, step=0.05, write_every=0.1}"


def test_paraview_shows_each_part_by_name_with_vectors(work):
    shapes = ["hexahedra", "prisms", "quadrilaterals", "polyhedra", "series"]
    for shape in shapes[:3]:
        work.cavity(cells=4, shape=shape)
        work.run(out=shape)
    write_honeycomb(work.path / "mesh.cgns", 4)
    work.run(out="polyhedra", ranks=2)
    work.run(IN_TIME, out="series")
    (work.path / "survey.py").write_text(SURVEY)
    printed = subprocess.run(
        ["pvpython", "survey.py", *(work.path / shape / "solution.xdmf" for shape in shapes)],
        cwd=work.path, capture_output=True, check=True).stdout
    for shape, seen in zip(shapes, json.loads(printed.splitlines()[-1]), strict=True):
        assert seen["times"] == approx([0, 0.1, 0.2] if shape == "series" else [])
        blocks = seen["blocks"]
        assert {name: block["size"] for name, block in blocks.items()} == approx(
            {"volume": 1, "lid": 1, "walls": 3 if shape == "quadrilaterals" else 5}), shape
        assert all((block["velocity"], block["pressure"]) == (3, 1) for block in blocks.values())
        assert blocks["volume"]["vorticity"] == blocks["walls"]["wall_shear"] == 3


@pytest.mark.parametrize("shape, settings", [("quadrilaterals", []), ("hexahedra", [IN_TIME])])
def test_the_script_draws_a_fast_lid_and_streamlines(work, shape, settings):
    """A series starts from rest, so only a later frame has either."""
    work.mesh("cavity", 8, shape)
    work.write_case(CAVITY)
    work.run(*settings)
    subprocess.run(["xvfb-run", "-a", "-s", "-noreset", "pvpython", RENDER_SLICE,
                    "results/solution.xdmf", "slice.png"], cwd=work.path, check=True)
    picture = read_png(work.path / "slice.png").astype(int)
    red, green, blue = picture[50:1000, 200:860].transpose(2, 0, 1)
    assert (green[:20] - blue[:20]).mean() > 80 and (blue[-100:] - green[-100:]).mean() > 40
    assert 0.005 < (red[-400:] > 130).mean() < 0.4


@pytest.mark.parametrize("arguments, message", [
    (["results/solution.xdmf", "slice.png", "--normal", "x"], "its only slice is --normal z"),
    (["results/solution.h5", "slice.png"], "not an .xdmf file"),
    (["results/solution.xdmf", "nowhere/slice.png"], "its folder is missing")])
def test_the_script_refuses_what_it_cannot_draw(work, arguments, message):
    work.cavity(cells=4, shape="quadrilaterals")
    work.run()
    done = subprocess.run(["pvpython", RENDER_SLICE, *arguments], cwd=work.path,
                          capture_output=True, text=True)
    assert done.returncode != 0 and message in done.stderr
