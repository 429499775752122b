"""Renders a slice through a result, coloured by speed and with streamlines, as a PNG.

    pvpython tools/render_slice.py results/solution.xdmf slice.png [--normal z] [--time 2.5]

Without a display, put `xvfb-run -a -s -noreset` in front.
"""

import argparse
import math
import os
import sys
from typing import Any

from paraview import simple

AXES = "xyz"
LEGEND_HEIGHT = 110


def read_volume(path: str, time: float) -> Any:
    """The cells of a result, or of its frame nearest to `time`, with values at the points."""
    # This reader keeps the names of blocks. It crashes on a path that has no folder.
    reader = simple.Xdmf3ReaderT(FileName=[os.path.abspath(path)])
    times: list[float] = list(reader.TimestepValues)
    if times:
        time = min(times, key=lambda frame: abs(frame - min(time, times[-1])))
        reader = simple.ForceTime(Input=reader, ForcedTime=time, IgnorePipelineTime=1)
    volume = simple.ExtractBlock(Input=reader, Selectors=["/Root/volume"])
    at_points = simple.CellDatatoPointData(Input=simple.MergeBlocks(Input=volume))
    at_points.UpdatePipeline()
    return at_points


def extent_of(source: Any) -> tuple[list[float], list[float]]:
    """Its centre, and its size along each axis."""
    bounds = source.GetDataInformation().GetBounds()
    ends = list(zip(bounds[0::2], bounds[1::2]))
    return [(low + high) / 2 for low, high in ends], [high - low for low, high in ends]


def cut(volume: Any, normal: int) -> Any:
    centre, size = extent_of(volume)
    if size[normal] == 0:
        return volume
    if 0 in size:
        sys.exit(f"This result is 2D, so its only slice is --normal {AXES[size.index(0)]}.")
    plane = simple.Slice(Input=volume)
    plane.SliceType.Origin = centre
    plane.SliceType.Normal = [float(axis == normal) for axis in range(3)]
    plane.UpdatePipeline()
    return plane


def streamlines(plane: Any, normal: int) -> Any:
    """Of the velocity within the plane, from seeds spread over it."""
    parts = [f"velocity_{AXES[a].upper()}*{'ijk'[a]}Hat" for a in range(3) if a != normal]
    in_plane = simple.Calculator(Input=plane, ResultArrayName="in_plane", Function="+".join(parts))
    points = plane.GetDataInformation().GetNumberOfPoints()
    seeds = simple.MaskPoints(Input=plane, OnRatio=max(1, points // 150), RandomSampling=1)
    seeds.MaximumNumberofPoints = 150
    lines = simple.StreamTracerWithCustomSource(Input=in_plane, SeedSource=seeds)
    lines.Vectors = ["POINTS", "in_plane"]
    lines.SurfaceStreamlines = 1
    lines.MaximumStreamlineLength = max(extent_of(plane)[1]) / 2
    return lines


def look_at(view: Any, plane: Any, normal: int, pixels: int) -> None:
    centre, size = extent_of(plane)
    across, up = (axis for axis in range(3) if axis != normal)
    pixel = max(size) / pixels
    height = round(size[up] / pixel) + LEGEND_HEIGHT + 30
    view.ViewSize = [max(round(size[across] / pixel) + 60, 500), height]
    centre[up] -= (LEGEND_HEIGHT - 30) / 2 * pixel
    view.CameraFocalPoint = centre
    centre[normal] += max(size) * (-3 if normal == 1 else 3)
    view.CameraPosition = centre
    view.CameraViewUp = [float(axis == up) for axis in range(3)]
    view.CameraParallelProjection = 1
    view.CameraParallelScale = height * pixel / 2


def colour_by_speed(view: Any, plane: Any) -> None:
    shown = simple.Show(plane, view, Ambient=1, Diffuse=0)
    simple.ColorBy(shown, ("POINTS", "velocity", "Magnitude"))
    colours = simple.GetColorTransferFunction("velocity")
    colours.ApplyPreset("Viridis (matplotlib)", True)
    colours.RescaleTransferFunction(0, plane.PointData["velocity"].GetRange(-1)[1])
    shown.SetScalarBarVisibility(view, True)
    legend = simple.GetScalarBar(colours, view)
    legend.Title, legend.ComponentTitle = "speed (m/s)", ""
    legend.TitleColor = legend.LabelColor = [0, 0, 0]
    legend.RangeLabelFormat = "%.3g"
    legend.Orientation, legend.WindowLocation = "Horizontal", "Lower Center"


def render(solution: str, picture: str, normal: int, time: float, pixels: int) -> None:
    plane = cut(read_volume(solution, time), normal)
    view = simple.CreateRenderView(OrientationAxesVisibility=0, UseColorPaletteForBackground=0)
    view.Background = [1, 1, 1]
    colour_by_speed(view, plane)
    lines = simple.Show(streamlines(plane, normal), view, Ambient=1, Diffuse=0, Opacity=0.6)
    lines.ColorArrayName = ["POINTS", ""]
    lines.AmbientColor = [1, 1, 1]
    simple.Render(view)  # The first render places the camera.
    look_at(view, plane, normal, pixels)
    simple.SaveScreenshot(picture, view, ImageResolution=view.ViewSize)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("solution", help="a solution.xdmf")
    parser.add_argument("picture", help="the PNG file to write")
    parser.add_argument("--normal", choices=list(AXES), default="z", help="of the slice (z)")
    parser.add_argument("--time", type=float, default=math.inf, help="in a series (the last)")
    parser.add_argument("--pixels", type=int, default=1000, help="along the longer side (1000)")
    arguments = parser.parse_args()
    if not os.path.isfile(arguments.solution):
        parser.error(f"there is no file {arguments.solution}")
    if not arguments.solution.endswith(".xdmf"):
        parser.error(f"{arguments.solution} is not an .xdmf file; name the results' solution.xdmf")
    if not os.access(os.path.dirname(arguments.picture) or ".", os.W_OK):
        parser.error(f"cannot write {arguments.picture}; its folder is missing or read-only")
    if arguments.pixels < 1:
        parser.error("--pixels must be at least 1")
    normal = AXES.index(arguments.normal)
    render(arguments.solution, arguments.picture, normal, arguments.time, arguments.pixels)
