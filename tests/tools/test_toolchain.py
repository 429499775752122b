"""What the build does on a system whose compiler or CMake is too old."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SYSTEM_COMMANDS = ["bash", "cat", "chmod", "ln", "mkdir", "rm", "sed", "sort", "touch", "uname"]

# Creates the environment that --prefix names, with programs that only print their versions.
MOCK_MICROMAMBA = """
echo "$*" >>"$HOME/installs"
while [ "$1" != --prefix ]; do shift; done
mkdir -p "$2/bin"
printf '#!/bin/sh\\necho 16.2.0' >"$2/bin/$(uname -m)-conda-linux-gnu-c++"
printf '#!/bin/sh\\necho cmake version 4.4.1' >"$2/bin/cmake"
chmod +x "$2"/bin/*
"""


def select_toolchain(directory, gcc_version, cmake_version, has_micromamba):
    """Runs on a path of mock programs, and prints the versions that a build would then use."""
    scripts = {"c++": f"echo {gcc_version}", "cmake": f"echo cmake version {cmake_version}"}
    if has_micromamba:
        scripts["micromamba"] = MOCK_MICROMAMBA
    for name, script in scripts.items():
        (directory / name).write_text(f"#!/bin/sh\n{script}\n")
        (directory / name).chmod(0o755)
    for name in SYSTEM_COMMANDS:
        if not (directory / name).exists():
            (directory / name).symlink_to(shutil.which(name))
    return subprocess.run(
        ["bash", "-euo", "pipefail", "-c",
         "source tools/setup.sh; select_toolchain; get_gcc_version c++; get_cmake_version"],
        cwd=ROOT, env={"PATH": str(directory), "HOME": str(directory)}, capture_output=True,
        text=True, check=False)


def test_new_enough_tools_are_used_as_they_are(tmp_path):
    result = select_toolchain(tmp_path, "16.1.0", "4.10.0", has_micromamba=True)
    assert result.stdout.split() == ["16.1.0", "4.10.0"]
    assert not (tmp_path / "installs").exists()


def test_old_tools_are_replaced_from_conda_forge_once(tmp_path):
    for _ in range(2):
        result = select_toolchain(tmp_path, "9.4.0", "3.25.1", has_micromamba=True)
        assert result.stdout.splitlines()[-2:] == ["16.2.0", "4.4.1"], result.stderr
    assert len((tmp_path / "installs").read_text().splitlines()) == 2


@pytest.mark.parametrize("gcc_version, cmake_version, expected_message", [
    ("12.2.0", "4.4.0", "gcc is 12.2.0"), ("16.1.0", "4.3.9", "cmake is 4.3.9")])
def test_old_tools_without_micromamba_are_an_error(
        tmp_path, gcc_version, cmake_version, expected_message):
    result = select_toolchain(tmp_path, gcc_version, cmake_version, has_micromamba=False)
    assert result.returncode == 1
    assert "needs GCC 16 and CMake 4.4" in result.stderr and expected_message in result.stderr


def test_cmake_rejects_an_old_compiler(tmp_path):
    compiler = tmp_path / "old-c++"
    compiler.write_text('#!/bin/sh\nexec c++ -w -U__GNUC__ -D__GNUC__=15 "$@"\n')
    compiler.chmod(0o755)
    result = subprocess.run(["cmake", "-S", ROOT, "-B", tmp_path / "build", "-G", "Ninja"],
                            env=os.environ | {"CXX": str(compiler)}, capture_output=True, text=True,
                            check=False)
    assert result.returncode == 1 and "taiflow needs GCC 16 or later" in result.stderr
