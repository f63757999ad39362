"""Runs the radar and linear algebra demos as a user does."""

import pytest
from support import HAS_GPU, cpu_only, demo, printed


def test_radar_finds_what_was_planted(no_matplotlib):
    text = printed("radar", **no_matplotlib)
    for line in "frames per second", "All 6 targets", "3615     3610         11.7":
        assert text.count(line) == 1 + HAS_GPU


@cpu_only
def test_radar_draws_its_map(tmp_path):
    pytest.importorskip("matplotlib")
    assert f"Wrote {tmp_path / 'radar.png'}" in printed("radar", "--output", tmp_path)
    assert (tmp_path / "radar.png").read_bytes().startswith(b"\x89PNG")


@cpu_only
def test_false_alarms_fail_the_radar():
    done = demo("radar", "--pfa", "0.01")
    assert done.returncode == 1 and done.stderr.endswith("were found, not 6\n")


def test_linalg_agrees_with_theory():
    text = printed("linalg")
    for line in "1.22625     1.22625", "Every answer agrees with theory":
        assert text.count(line) == 1 + HAS_GPU
