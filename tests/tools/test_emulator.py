"""The emulator, as the user of a plain athread program meets it"""

import os
import subprocess
from pathlib import Path

import pytest

PROGRAM = Path(os.environ["TAIFLOW"]).parent / "tests/manycore/emulator/athread_mistakes"


def run(mistake, **settings):
    environment = {key: text for key, text in os.environ.items() if not key.startswith("TAIFLOW")}
    environment |= {f"TAIFLOW_EMULATOR_{name}": str(value) for name, value in settings.items()}
    return subprocess.run([PROGRAM, mistake], env=environment, capture_output=True, text=True)


@pytest.mark.parametrize("mistake, settings, message", [
    ("forgets_init", {}, "the host calls athread_spawn before athread_init"),
    ("forgets_join", {}, "dawdles: the program ends with no athread_join"),
    ("misaligns", {}, "misaligns: CPE 9 loads or stores a vector that is not aligned"),
    ("strays", {}, "strays: CPE 9 reaches 0x4000, which is no memory"),
    ("divides", {"TRAPS": 1}, "divides: CPE 9 computes an infinity"),
    ("floods", {"SEND_DEPTH": 1, "RECEIVE_DEPTH": 1}, "floods: deadlock"),
    ("floods", {"SEED": "one"}, 'TAIFLOW_EMULATOR_SEED is "one". Give a whole number'),
    ("floods", {"RECEIVE_DEPTH": 0}, 'TAIFLOW_EMULATOR_RECEIVE_DEPTH is "0"'),
])
def test_a_fault_ends_the_program_with_its_name(mistake, settings, message):
    done = run(mistake, **settings)
    assert done.returncode == 70
    assert done.stderr.startswith("CPE emulator: " + message)


@pytest.mark.parametrize("mistake", ["divides", "floods", "races"])
def test_without_settings_it_is_silent(mistake):
    done = run(mistake)
    assert (done.returncode, done.stderr) == (0, "")


def test_seeds_show_a_result_that_depends_on_the_order_of_senders():
    assert len({run("races", SEED=seed).stdout for seed in range(1, 9)}) > 1


def test_direct_accesses_in_a_loop_are_reported_and_counts_on_request():
    done = run("dawdles")
    assert done.returncode == 0
    assert "warning: dawdles makes 16384 direct accesses" in done.stderr
    assert "floods: spawns 1, DMA bytes 0, messages 192," in run("floods", COUNTS=1).stderr
