"""Runs the audio demo as a user does."""

import numpy as np
import pytest
import soundfile as sf
from scipy import signal
from support import HAS_GPU, cpu_only, demo, printed


def test_it_checks_a_recording_of_its_own(tmp_path):
    text = printed("audio", "--output", tmp_path / "new")
    assert sf.info(tmp_path / "new" / "audio.wav").frames == 32_000
    rows = {line.split()[0]: line.split() for line in text.splitlines() if line}
    levels = [float(rows[name][-1]) for name in ["hum", "tone", "whistle"]]
    assert levels == pytest.approx([0, 0.5, 0], abs=0.002)
    assert "within a 16-bit step" in text
    assert text.count("The result has 32000 frames, with RMS 0.27") == 1 + HAS_GPU


@cpu_only
def test_a_file_of_several_blocks(tmp_path):
    source, output = tmp_path / "noise.wav", tmp_path / "clean.flac"
    sf.write(source, np.random.default_rng(0).normal(0, 0.1, 140_000), 48_000)
    printed("audio", source, "--output", output, "--rate", "9000", "--cutoff", "300")
    sos = signal.butter(6, 300, "highpass", output="sos", fs=48_000)
    expected = signal.resample_poly(signal.sosfilt(sos, sf.read(source)[0]), 3, 16)
    found, rate = sf.read(output)
    assert rate == 9000
    np.testing.assert_allclose(found, expected, rtol=0, atol=2**-16 + 1e-9)


@cpu_only
def test_a_damaged_file_is_one_line_and_no_output(tmp_path):
    source, output = tmp_path / "cut.flac", tmp_path / "clean.wav"
    sf.write(source, np.linspace(-1, 1, 70_000), 8000)
    source.write_bytes(source.read_bytes()[:-5])
    done = demo("audio", source, "--output", output)
    assert done.returncode == 1 and done.stderr.count("\n") == 1
    assert "cut.flac" in done.stderr and not output.exists()
