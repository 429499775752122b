#!/usr/bin/env python3
"""Solves the examples in cases/ and compares them with the figures in their expected.toml.

It prints a Markdown table, and exits with 1 if a figure is out of its tolerance.
"""

import argparse
from pathlib import Path

from driver import TOP, Taiflow, exit_with, heading_text, row_text
from validation.checks import Plot, findings
from validation.examples import Bench, examples_in
from validation.page import Page

HEADING = heading_text("Case", "Cells", "Figure", "Source", "Error", "Tolerance", "Verdict")


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("folders", nargs="*", type=Path, help="such as cases/cavity-2d (all)")
    add("--coarse", action="store_true",
        help="twice the spacing and the step, and so four times the tolerance")
    add("--page", type=Path,
        help="such as docs/validation.md: replace its table, and draw the plots as a PNG beside it")
    add("--ranks", type=int, default=1, help="of each run (1)")
    add("--work", type=Path, default=TOP / "build-validate",
        help="the folder for meshes and results (build-validate)")
    Taiflow.add_option(parser)
    options = parser.parse_args()
    bench = Bench(Taiflow(options.taiflow), options.work.resolve(), options.ranks,
                  coarsening=2 if options.coarse else 1)
    page = options.page and Page(options.page, HEADING)
    folders = options.folders or sorted(file.parent for file in TOP.glob("cases/*/expected.toml"))
    examples = [example for folder in folders for example in examples_in(folder.resolve(), bench)]

    print(HEADING, flush=True)
    rows, verdicts = [], []
    panels: dict[str, list[Plot]] = {}
    for example in examples:
        for found in findings(example):
            verdicts.append(found.is_within)
            rows.append(row_text(
                example.title, f"{found.cells:,}", found.figure, example.expected["source"],
                f"{found.error:.1e}", f"{found.tolerance:.1e}",
                "within" if found.is_within else "OUT"))
            print(rows[-1], flush=True)
            if found.plot:
                panels.setdefault(example.title, []).append(found.plot)
    if page:
        page.write_table(rows)
        if panels:
            page.draw(panels)
    return 0 if verdicts and all(verdicts) else 1


if __name__ == "__main__":
    exit_with(main)
