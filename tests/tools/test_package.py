"""A package runs the build that suits the processor, there and in the jobs that it writes."""

import os
import platform
import shutil
import subprocess
from pathlib import Path

import pytest

BUILD = Path(os.environ["TAIFLOW"]).parent
LEVELS = ["x86-64-v4", "x86-64-v3", "portable"]

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="others have one build")


def test_jobs_start_the_launcher_and_that_the_best_build(work, monkeypatch):
    loader = subprocess.run(["ld.so", "--help"], capture_output=True, text=True, check=True).stdout
    best = next((level for level in LEVELS if f"{level} (supported" in loader), "portable")
    launcher, build = work.path / "bin/taiflow", work.path / "libexec/taiflow" / best / "taiflow"
    for source, place in ("launcher", launcher), ("taiflow", build):
        place.parent.mkdir(parents=True)
        shutil.copy(BUILD / source, place)
    monkeypatch.setenv("TAIFLOW", str(launcher))

    work.generated_cavity()
    work.taiflow("scale", "case.toml", "--ranks", 2, "--scheduler", "slurm")
    [job] = (path.read_text("utf-8") for path in work.path.glob("scaling/*/job.sh"))
    assert str(launcher) in job and "libexec" not in job

    build.unlink()
    assert "install the package again" in work.taiflow("--version", status=1).stderr
