"""report.html: what it says, what its pictures show, and how a browser takes it."""

import base64
import json
import os
import re
import shutil
import subprocess
import zlib
from html.parser import HTMLParser
from xml.etree import ElementTree

import numpy as np
import pytest
from conftest import PERIODIC_WEDGE_SIDES
from honeycomb import write_honeycomb
from pictures import read_png
from pytest import approx

SVG = "{http://www.w3.org/2000/svg}"
MARKUP = "</title></svg><script>alert('é')</script> &amp; \"q\", {0}"
LINE = '[[sample]]\nname = "line"\nfrom = [0.5, 0]\nto = [0.5, 1]\nreference = "known.csv"\n'

# The fluid turns as a solid about the middle, and its temperature is 300 + x - 2 y.
SOLID = """\
mesh.file = "mesh.cgns"
fluid = {kinematic_viscosity = 10, thermal_conductivity = 1e5}
boundary."*" = {type = "inlet", velocity = ["0.5 - y", "x - 0.5", 0], temperature = "300 + x - 2*y"}
"""

# Lists each SVG text that leaves its picture or overlaps another.
LABEL_CHECK = """<script>
const defects = [];
for (const svg of document.querySelectorAll("svg")) {
  const frame = svg.getBoundingClientRect();
  const texts = [...svg.querySelectorAll("text")].filter(text => text.textContent);
  const boxes = texts.map(text => text.getBoundingClientRect());
  boxes.forEach((a, i) => {
    const overlaps = b => a.left < b.right && b.left < a.right && a.top < b.bottom - 1 &&
                          b.top < a.bottom - 1;
    if (a.left < frame.left || a.right > frame.right || a.top < frame.top ||
        a.bottom > frame.bottom || boxes.slice(0, i).some(overlaps))
      defects.push(texts[i].textContent);
  });
}
document.body.textContent = JSON.stringify([document.querySelectorAll("text").length, defects]);
</script>"""


class Page(HTMLParser):
    """Its tags, the text of its elements, and the rows of its tables by their first cells."""

    def __init__(self, path):
        super().__init__()
        self.tags, self.texts, self.rows = [], [], {}
        self.html = path.read_text(encoding="utf-8")
        self.feed(self.html)

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))
        if tag == "tr":
            self.row = []

    def handle_data(self, text):
        if text.strip():
            self.texts.append(text)
            if self.tags[-1][0] == "td":
                self.row.append(text)
                self.rows.setdefault(self.row[0], self.row)

    def after(self, text):
        return self.texts[self.texts.index(text) + 1]

    def plot(self, *texts):
        """The one that has all of these."""
        plots = map(ElementTree.fromstring, re.findall("<svg.*?</svg>", self.html, re.S))
        return next(p for p in plots if set(texts) <= {t.text for t in p.iter(SVG + "text")})


def page_of(work, out="results"):
    return Page(work.path / out / "report.html")


def render_page(work, path, *flags):
    """Returns the document as Chromium has it after loading."""
    return subprocess.run(
        ["chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
         "--disable-background-networking", "--disable-component-update", "--disable-sync",
         *(["--no-sandbox"] if os.geteuid() == 0 else []), f"--user-data-dir={work.path}/browser",
         "--window-size=1200,1000", "--hide-scrollbars", *flags, "--dump-dom", path.as_uri()],
        capture_output=True, check=True, timeout=300).stdout


def curves_of(plot):
    lines = [line for line in plot.iter(SVG + "polyline") if line.get("stroke") != "#ddd"]
    points = [[pair.split(",") for pair in line.get("points").split()] for line in lines]
    return [np.array(curve, float) for curve in points if len(curve) > 2]


def lines_of(path):
    """Of an SVG path with a start and then steps, in pixels of the slice."""
    parts = (re.findall(r"-?\d+", part) for part in path.get("d").split("M")[1:])
    return [np.array(part, float).reshape(-1, 2).cumsum(axis=0) / 16 for part in parts]


class Slice:
    def __init__(self, work):
        self.svg = ElementTree.parse(work.results / "report/slice.svg").getroot()
        self.caption = self.svg.findall(SVG + "text")[-1].text
        self.outline = lines_of(self.svg.find(".//*[@id='outline']"))
        self.streamlines = lines_of(self.svg.find(".//*[@class='streamlines']"))

    def field(self, title):
        """As a reader would take it from the colour bar, by row from the lowest; and that range."""
        panel = next(p for p in self.svg.iterfind(SVG + "g") if p[0].text.startswith(title))
        png = base64.b64decode(panel.find(f".//{SVG}image").get("href").split(",")[1])
        rows = int.from_bytes(png[20:24], "big")
        data = zlib.decompress(png[png.index(b"IDAT") + 4:])
        shades = np.frombuffer(data, "u1").reshape(rows, -1)[:, 1:]
        low, _, high = (float(t.text) for t in panel.find("*[@class='bar']").iter(SVG + "text"))
        return low + (shades - 1.0) / 254 * (high - low), (low, high)


def area_of(loop):
    x, y = loop.T
    return (x[:-1] * y[1:] - x[1:] * y[:-1]).sum() / 2


@pytest.mark.parametrize("shape, ranks", [
    ("triangles", 1), ("quadrilaterals", 3), ("hexahedra", 1), ("tetrahedra", 2), ("polyhedra", 1)])
def test_the_slice_shows_a_known_flow(work, shape, ranks):
    if shape == "polyhedra":
        write_honeycomb(work.path / "mesh.cgns")
    else:
        work.mesh("cavity", 6, shape, "--grading", 2)
    work.write_case(SOLID)
    work.run(ranks=ranks)
    picture = Slice(work)
    speed, speeds = picture.field("Speed")
    side = len(speed)
    y, x = (np.indices(speed.shape) + 0.5) / side
    assert speed == approx(np.clip(np.hypot(x - 0.5, y - 0.5), *speeds), abs=0.02)
    temperature, temperatures = picture.field("Temperature")
    assert temperature == approx(np.clip(300 + x - 2 * y, *temperatures), abs=0.02)
    assert temperatures == approx((298, 301), abs=0.3)
    assert [abs(area_of(loop)) for loop in picture.outline] == approx([side**2])

    # Streamlines are circles, drawn anticlockwise. Their arrows have three points.
    circles = [line / side - 0.5 for line in picture.streamlines if len(line) > 5]
    assert len(circles) > 10
    for circle in circles:
        assert np.ptp(np.hypot(*circle.T)) < 0.02 and area_of(circle) > 0


def test_a_mesh_finer_than_the_picture_leaves_no_gap_and_has_its_quality_sampled(work):
    """Its cells are smaller than a pixel near the walls, and larger in the middle."""
    work.mesh("cavity", 180, "quadrilaterals", "--grading", 4, "--distortion", 0.2)
    work.write_case(SOLID)
    work.run()
    speed, speeds = Slice(work).field("Speed")
    y, x = (np.indices(speed.shape) + 0.5) / len(speed)
    assert speed == approx(np.clip(np.hypot(x - 0.5, y - 0.5), *speeds), abs=0.005)
    page = page_of(work)
    assert "Worst of those" in page.texts
    quality = json.loads(work.taiflow("check", "mesh.cgns", "--json").stdout)["quality"]
    for key, name in [("non_orthogonality", "Non-orthogonality, degrees"),
                      ("aspect_ratio", "Aspect ratio")]:
        mean, worst = map(float, page.rows[name][2:4])
        assert mean == approx(quality[key]["mean"], rel=0.05)
        assert 0.7 * quality[key]["worst"] < worst <= quality[key]["worst"] + 0.005


def test_the_slice_is_in_the_plane_of_the_flow(work):
    work.cavity()
    work.run("boundary.lid.velocity=[0, 0, 1]")
    assert Slice(work).caption.startswith("The plane x = 0.5 m")


@pytest.mark.parametrize("start_degrees, sides, ranks", [
    (0, PERIODIC_WEDGE_SIDES, 1), (130, PERIODIC_WEDGE_SIDES, 3),
    (-91, 'boundary.back.type = "symmetry"\nboundary.front.type = "symmetry"', 1)])
def test_slice_of_a_wedge_reaches_from_the_axis_to_the_wall(work, start_degrees, sides, ranks):
    """The flow is a uniform strain about the axis: the axial speed is 4 - x, and the radial r/2."""
    work.write_expansion_wedge(start_degrees)
    velocity = 'velocity = ["4 - x", "y / 2", "z / 2"]'
    inlet = f'{{type = "inlet", {velocity}}}'
    work.write_case('mesh.file = "mesh.msh"\nfluid.kinematic_viscosity = 0.1\n' + "".join(
        f"boundary.{name} = {inlet}\n" for name in ("inlet", "outlet", "walls")) + sides)
    work.run(f"initial={{{velocity}, pressure='4 * x - x^2 / 2 - (y^2 + z^2) / 8'}}",
             "solver.tolerance=0.01", ranks=ranks)
    picture = Slice(work)
    speed, speeds = picture.field("Speed")
    rows, columns = np.indices(speed.shape) + 0.5
    x, radius = 4 * columns / speed.shape[1] - 1, rows / len(speed)
    is_fluid = (x > 0) | (radius < 0.5)
    assert speed[is_fluid] == approx(
        np.clip(np.hypot(4 - x, radius / 2), *speeds)[is_fluid], abs=0.05)
    (loop,) = picture.outline
    assert abs(area_of(loop)) == approx(speed.size * 7 / 8, rel=0.005)
    assert {"x, m", "r, m"} <= {text.text for text in picture.svg.iter(SVG + "text")}
    # Along a streamline, r^2 (4 - x) is constant.
    lines = [line for line in picture.streamlines if len(line) > 5]
    assert len(lines) > 5
    for line in lines:
        assert np.ptp(line[:, 1] / len(speed) * np.sqrt(5 - 4 * line[:, 0] / speed.shape[1])) < 0.05


def test_box_with_symmetry_sides_is_no_wedge(work):
    work.duct(cells=3)
    work.run("boundary.walls.type=symmetry")
    assert Slice(work).caption.startswith("The plane z = 0.5 m")


def test_long_labels_are_neither_clipped_nor_overlapping(work):
    """Micrometres, and small changes of large values."""
    work.write_case("""
        mesh = {generate = "duct", shape = "quadrilaterals", cells = 6, length = 3, scale = 1.23e-6}
        fluid = {kinematic_viscosity = 1e-6, density = 1000}
        boundary.inlet = {type = "inlet", speed = 1.5e-4, scalar.WWWWWWWWWWWWWWW = 1.234567e-9}
        boundary.outlet = {type = "outlet", pressure = -101325}
        boundary.walls = {type = "wall", scalar.WWWWWWWWWWWWWWW = 1.234667e-9}
        scalar.WWWWWWWWWWWWWWW.diffusivity = 1e-9
        sample = [{name = "line", from = [1.0001e-6, 5e-7], to = [1.0002e-6, 5e-7]},
                  {name = "across", from = [1e-6, 0], to = [1e-6, 1.23e-6]}]""")
    work.run()
    html = re.sub("<meta http-equiv.*?>", "", page_of(work).html, flags=re.S)
    (work.path / "checked.html").write_text(html.replace("</body>", LABEL_CHECK), "utf-8")
    document = render_page(work, work.path / "checked.html").decode()
    text_count, defects = json.loads(re.search("<body>(.*)</body>", document, re.S)[1])
    assert text_count > 100 and defects == []


def test_the_outline_follows_a_bent_duct(work):
    work.duct(cells=4, options=["--bend-angle", 90])
    work.run(ranks=2)
    picture = Slice(work)
    volume = json.loads(work.taiflow("check", "mesh.cgns", "--json").stdout)["volume"]
    box = np.ptp(work.arrays()["volume/points"], axis=0)
    (loop,) = picture.outline
    share = abs(area_of(loop)) / picture.field("Speed")[0].size
    assert share * box.prod() == approx(volume, rel=0.01) and share < 0.9


def test_the_page_has_the_figures_of_the_run_and_can_be_made_again(work):
    work.duct(shape="triangles")
    assert "results/report.html" in work.run().stdout
    page, summary = page_of(work), work.summary()
    assert page.after("Converged").startswith(f"after {summary['iterations']} iterations")
    assert page.texts[page.texts.index("Converged") + 2] == "Pressure drop, Pa"
    assert float(page.after("Pressure drop, Pa")) == approx(summary["pressure_drop"], 1e-4)
    assert page.after("Cells") == f"{summary['cells']:,}"
    assert float(page.rows["inlet"][4]) == approx(summary["boundaries"]["inlet"]["pressure"], 1e-4)
    assert float(page.rows["Solve"][1]) == approx(summary["seconds"]["solve"], 0.01)
    quality = json.loads(work.taiflow("check", "mesh.cgns", "--json").stdout)["quality"]
    worst = quality["non_orthogonality"]["worst"]
    assert page.rows["Non-orthogonality, degrees"][3] == f"{worst:.2f}"
    drawn = curves_of(page.plot("Residuals"))[0][:, 1]
    residuals = np.log([row["momentum_residual"] for row in work.table("history.csv")])
    assert np.corrcoef(drawn, residuals)[0, 1] < -0.99999

    shutil.copytree(work.results, work.path / "copy", ignore=shutil.ignore_patterns(".*", "*.h5"))
    for out, ranks in ("results", 2), ("copy", 1):
        (work.path / out / "report.html").unlink()
        work.taiflow("report", out + "/", ranks=ranks)
        assert page_of(work, out).html == page.html
    work.run()


@pytest.mark.parametrize("setting, status, verdict", [
    ("solver.max_iterations=2", 3, "Not converged"),
    ("time={end=0.1, step=0.05}", 0, "Reached its end")])
def test_the_verdict_says_how_the_run_ended(work, setting, status, verdict):
    work.cavity(shape="quadrilaterals")
    work.run(setting, status=status)
    page = page_of(work)
    assert page.after(verdict).startswith("after 2 ") and "Pressure, Pa" in page.texts


def test_a_cpe_run_shows_its_traffic_as_modelled(work):
    work.cavity(shape="quadrilaterals", cells=8)
    work.run("solver.max_iterations=1", backend="cpe", status=3)
    html = page_of(work).html
    (work.path / "part.html").write_text(html[html.index("<h2>On the CPEs (modelled)"):], "utf-8")
    rows = Page(work.path / "part.html").rows
    assert "The costliest kernels" not in html
    assert set(rows) == set(work.summary()["cpe"]) != set()
    for name, kernel in work.summary()["cpe"].items():
        assert rows[name][2:5] == [f"{kernel['peak_ldm_bytes'] / 1024:.1f}",
                                   f"{kernel['dma_bytes'] / 1e6:.2f}",
                                   f"{kernel['register_messages']:,.0f}"]


def test_a_sample_passes_through_its_reference(work):
    work.mesh("cavity", 6, "quadrilaterals")
    work.write_case(SOLID + LINE)
    (work.path / "known.csv").write_text("y [mm];u [cm/s]\r\n100;40\r\n500;0\r\n900;-40,0\r\n")
    work.run()
    (work.path / "known.csv").unlink()
    work.taiflow("report", "results")
    plot = page_of(work).plot("line", "u, reference")
    rings = np.array([[c.get("cx"), c.get("cy")] for c in plot.iter(SVG + "circle")], float)[:3]
    assert rings == approx(curves_of(plot)[0][[10, 50, 90]], abs=1)


@pytest.mark.parametrize("table, words", [
    (None, "cannot read"), ("x,u\n0,1\n1,2\n", "needs a column y"), ("y,u\n0,1\n1,n/a\n", "csv:3")])
def test_a_bad_reference_is_refused_before_the_run(work, table, words):
    work.cavity(LINE, shape="quadrilaterals")
    if table:
        (work.path / "known.csv").write_text(table)
    message = work.run(status=2).stderr
    assert 'case.toml:10: the reference of sample "line"' in message and words in message
    assert not work.results.exists()


def test_a_folder_without_results_is_refused(work):
    assert "no summary.json" in work.taiflow("report", "results", status=2).stderr
    work.results.mkdir()
    for text in "{", '{"case": 1}':
        (work.results / "summary.json").write_text(text)
        assert "not a summary" in work.taiflow("report", "results", status=2).stderr
    assert work.result_files() == ["summary.json"]


def test_a_long_history_is_thinned_but_keeps_its_spikes(work):
    work.cavity(shape="quadrilaterals")
    work.run()
    rows = (f"{i},{1 / i},nan,{9 if i == 54321 else 1}\n" for i in range(1, 100_001))
    (work.results / "history.csv").write_text(
        "iteration,momentum_residual,continuity_residual,kinetic_energy\n" + "".join(rows) + "7,")
    work.taiflow("report", "results")
    page = page_of(work)
    assert len(page.html) < 200_000
    (energy,) = curves_of(page.plot("Kinetic energy, m²/s²"))
    x = energy[:, 0]
    assert (x[energy[:, 1].argmin()] - x[0]) / (x[-1] - x[0]) == approx(0.543, abs=0.005)


def test_a_scaling_study_has_a_page(work):
    work.generated_cavity(cells=4)
    work.taiflow("scale", "case.toml", "--ranks", "1", "--repeat", 1, "--launcher", "env N={ranks}")
    page = page_of(work, "scaling")
    summary = work.summary("scaling/ranks-1/run-1")
    assert page.after("Solve, s") == f"{summary['seconds']['solve']:.3f}"
    assert "100% efficient on 1 rank" in page.texts and page.plot("Speed-up", "Ideal")
    (work.path / "scaling/report.html").unlink()
    work.taiflow("report", "scaling")
    assert page_of(work, "scaling").html == page.html


def test_chromium_draws_the_page_and_names_stay_text(work):
    """A square with a square hole, whose name is markup."""
    grid = [(i, j) for j in range(4) for i in range(4)]
    elements = [f"3 2 3 3 {n} {n + 1} {n + 5} {n + 4}" for n in (1, 2, 3, 5, 7, 9, 10, 11)]
    for group, rim in (1, [6, 7, 11, 10]), (2, [1, 2, 3, 4, 8, 12, 16, 15, 14, 13, 9, 5]):
        elements += [f"1 2 {group} {group} {rim[k - 1]} {rim[k]}" for k in range(len(rim))]
    (work.path / "ring.msh").write_text("\n".join([
        "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n$PhysicalNames\n2", f'1 1 "{MARKUP}"\n1 2 "outside"',
        "$EndPhysicalNames\n$Nodes\n16", *(f"{n} {i} {j} 0" for n, (i, j) in enumerate(grid, 1)),
        "$EndNodes\n$Elements\n24", *(f"{n} {text}" for n, text in enumerate(elements, 1)),
        "$EndElements\n"]), encoding="utf-8")
    work.write_case('mesh.file = "ring.msh"\nfluid.kinematic_viscosity = 1\n'
                    'boundary."*" = {type = "inlet", velocity = [1, 0]}\n')
    work.run()
    shown = render_page(work, work.results / "report.html", f"--screenshot={work.path}/page.png")
    (work.path / "shown.html").write_bytes(shown)
    page = Page(work.path / "shown.html")
    assert MARKUP in page.rows and page.texts.count(MARKUP) == 2  # The other is a legend.
    assert page.texts[-1].startswith("taiflow") and "script" not in dict(page.tags)
    links = [link for _, keys in page.tags for key, link in keys.items() if key in ("href", "src")]
    assert links and all(link.startswith(("#", "data:")) for link in links)

    # The speed is 1 all over, so it has the yellow of the bar's end; and the hole is white.
    picture = read_png(work.path / "page.png").astype(int)[:, :600]
    is_yellow = np.abs(picture - [0xF4, 0xE0, 0x29]).max(axis=2) < 12
    rows, columns = (np.flatnonzero(is_yellow.sum(axis) > 100) for axis in (1, 0))
    box = np.s_[rows[0]:rows[-1], columns[0]:columns[-1]]
    third = len(picture[box]) // 3
    assert third > 100 and is_yellow[box].mean() > 0.7
    assert (picture[box][third + 5:-third - 5, third + 5:-third - 5] == 255).all()
