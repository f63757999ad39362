"""Runs each demo as a user does."""

import insight as ins
import numpy as np
import pytest
from support import HAS_GPU, cpu_only, demo, printed


@pytest.mark.parametrize(
    ("name", "line", "on_cpu", "on_gpu"),
    [
        ("basics", "The area under exp(-x²) is 1.77245", 1, 1),
        ("fft", "120 Hz, amplitude 0.5000", 1, 1),
        ("transfer", "Every root is within", 1, 2),
        ("selection", "every area is within", 3, 5),
    ],
)
def test_those_that_print(name, line, on_cpu, on_gpu):
    assert printed(name).count(line) == on_cpu + on_gpu * HAS_GPU


def test_export(tmp_path):
    text = printed("export", "--output", tmp_path)
    assert text.count("37.5") == 2 * (2 + HAS_GPU - ("Not built here" in text))
    assert (tmp_path / "heat_program.h").exists()


@cpu_only
@pytest.mark.parametrize("name", ["diffusion", "spectrogram"])
def test_pictures(tmp_path, name):
    pytest.importorskip("matplotlib")
    picture = tmp_path / "new" / f"{name}.png"
    assert f"Wrote {picture}" in printed(name, "--output", picture.parent)
    assert picture.read_bytes().startswith(b"\x89PNG")


def test_diffusion_keeps_its_dye(no_matplotlib):
    text = printed("diffusion", "--cells", "32", "--steps", "5", **no_matplotlib)
    assert text.count("At the end, the dye's mean is 0.5000") == 1 + HAS_GPU
    assert "No picture is drawn, since Matplotlib is not installed" in text


def test_the_peak_of_a_recording(tmp_path, no_matplotlib):
    tone = np.sin(2 * np.pi * np.arange(4000, dtype=np.float32) / 8)
    ins.io.write_audio(tmp_path / "tone.wav", np.stack([tone, 0 * tone], 1), 8000)
    text = printed("spectrogram", tmp_path / "tone.wav", **no_matplotlib)
    assert "RMS 0.3535" in text
    assert text.count("(1/Hz)\n       1000.00 ") == 1 + HAS_GPU


@cpu_only
def test_a_missing_recording_is_one_line(tmp_path):
    done = demo("spectrogram", tmp_path / "absent.wav")
    assert done.returncode == 1
    assert "absent.wav" in done.stderr and done.stderr.count("\n") == 1
