"""Finds targets in the noisy echoes of a pulse-Doppler radar, and draws its range-Doppler map."""

import argparse
import sys
import time
from pathlib import Path
from typing import Any, NamedTuple

import _picture
import insight as ins
from insight import signal

PULSES, SAMPLES, CHIRP = 64, 512, 64
# Samples are taken at 10 MHz, and pulses of 3 cm waves are sent at 10 kHz.
METRES_PER_SAMPLE = 3e8 / (2 * 10e6)
SPEED_PER_BIN = 0.03 * 10e3 / (2 * PULSES)
# The chirp's bandwidth, as a share of the sample rate.
SWEEP = 0.8


class Target(NamedTuple):
    metres: float
    # Towards the radar, in metres a second.
    speed: float
    # Over the noise: of one sample if it is planted, and of its cell if it is found.
    decibels: float


# No echo is stronger than the noise that it arrives in.
PLANTED = [
    Target(1230, 31, -3),
    Target(2480, -47, -9),
    Target(3610, 12, 0),
    Target(4090, 54, -11),
    Target(5320, -19, -6),
    Target(6400, -58, -12),
]


def chirp(n: ins.Array) -> ins.Array:
    """The pulse, at some numbers of samples after its start."""
    wave = ins.exp(1j * ins.pi * SWEEP / CHIRP * (n - CHIRP / 2) ** 2)
    return ins.where((n >= 0) & (n < CHIRP), wave, 0)


def simulate() -> tuple[ins.Array, ins.Array]:
    """What is received after each pulse, and the pulse."""
    n = ins.arange(SAMPLES, dtype="float32")
    pulse = ins.arange(PULSES, dtype="float32")[:, None]
    rng = ins.random.default_rng(1)
    noise = rng.normal(0, 0.5**0.5, (2, PULSES, SAMPLES), dtype="float32")
    echoes = noise[0] + 1j * noise[1]
    for metres, speed, decibels in PLANTED:
        doppler = ins.exp(2j * ins.pi * speed / SPEED_PER_BIN / PULSES * pulse)
        echoes += (
            10 ** (decibels / 20) * doppler * chirp(n - metres / METRES_PER_SAMPLE)
        )
    sent = chirp(n[:CHIRP])
    ins.eval(echoes, sent)
    return echoes, sent


def process(
    echoes: ins.Array, sent: ins.Array, pfa: float
) -> tuple[ins.Array, ins.Array]:
    """One frame: the power at each speed and range, and the cells that stand out."""
    ranges = signal.pulse_compression(echoes, sent, window="hamming")
    cells = ins.fft.fftshift(signal.pulse_doppler(ranges, "hann"), axes=0)
    power = ins.real(cells) ** 2 + ins.imag(cells) ** 2
    detections = signal.ca_cfar(power, (3, 4), (6, 12), pfa).detections
    ins.eval(power, detections)
    return power, detections


def search(
    echoes: ins.Array, sent: ins.Array, pfa: float
) -> tuple[ins.Array, list[Target]]:
    """The map in decibels over the noise, and its targets, which must be the planted ones."""
    print(f"On {echoes.device} ({echoes.device.name})")
    power, detections = process(echoes, sent, pfa)
    frames, start = 0, time.perf_counter()
    while (seconds := time.perf_counter() - start) < 0.25 or frames == 0:
        process(echoes, sent, pfa)
        ins.synchronize(echoes.device)
        frames += 1
    cost = f"{1e3 * seconds / frames:.2f} ms: {frames / seconds:.1f} frames per second"
    print(f"A frame of {PULSES} pulses x {SAMPLES} samples took {cost}")

    # A target lights a few cells, and is at the brightest.
    nearby = ins.sliding_window_view(ins.pad(power, 1), (3, 3))
    is_peak = detections & (power == ins.max(nearby, axis=(2, 3)))
    noise = ins.mean(ins.where(detections, 0, power))
    levels = 10 * ins.log10(power / noise)
    found = [
        Target(
            column * METRES_PER_SAMPLE,
            (row - PULSES // 2) * SPEED_PER_BIN,
            float(levels[row, column]),
        )
        for column, row in ins.argwhere(is_peak.T).tolist()
    ]
    if len(found) != len(PLANTED):
        raise ValueError(f"{len(found)} targets were found, not {len(PLANTED)}")
    print("range (m)  planted  speed (m/s)  planted  over noise (dB)")
    for it, planted in zip(found, PLANTED):
        place = (
            f"{it.metres:9.0f}{planted.metres:9.0f}{it.speed:13.1f}{planted.speed:9.1f}"
        )
        print(f"{place}{it.decibels:17.3f}")
        if (
            abs(it.metres - planted.metres) > METRES_PER_SAMPLE
            or abs(it.speed - planted.speed) > SPEED_PER_BIN
        ):
            raise ValueError(f"the target at {planted.metres} m was missed")
    print(f"All {len(found)} targets are within a cell, and there is no false alarm")
    return levels, found


def draw(figure: Any, levels: ins.Array, found: list[Target]) -> None:
    figure.set_size_inches(11, 5.5)
    figure.subplots_adjust(0.08, 0.1, 1.03, 0.88)
    axes = figure.subplots()
    kilometres = [(edge - 0.5) * METRES_PER_SAMPLE / 1e3 for edge in (0, SAMPLES)]
    speeds = [(edge / 2 - 0.5) * SPEED_PER_BIN for edge in (-PULSES, PULSES)]
    image = axes.imshow(
        levels,
        cmap="magma",
        vmin=-3,
        origin="lower",
        aspect="auto",
        interpolation="bilinear",
        extent=(*kilometres, *speeds),
    )
    for metres, speed, decibels in found:
        at = metres / 1e3, speed
        axes.plot(*at, "o", markersize=24, fillstyle="none", color="cyan")
        label = f"{decibels:.0f} dB"
        axes.annotate(label, at, (16, -4), textcoords="offset points", color="white")
    summary = f"{PULSES} pulses x {SAMPLES} samples; {len(found)} detections by CA-CFAR"
    axes.set_title(f"Range-Doppler map\n{summary}")
    axes.set(xlabel="Range (km)", ylabel="Closing speed (m/s)")
    figure.colorbar(image, label="Power over the noise (dB)", pad=0.02)


def main(pfa: float, output: Path | None) -> None:
    echoes, sent = simulate()
    levels, found = search(echoes, sent, pfa)
    _picture.save(lambda it: draw(it, levels, found), output, "radar.png")

    if ins.has_device("gpu"):
        print()
        search(echoes.to_device("gpu"), sent.to_device("gpu"), pfa)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--pfa", type=float, default=1e-8, help="a cell's chance of a false alarm"
    )
    _picture.add_output(parser)
    try:
        main(**vars(parser.parse_args()))
    except (OSError, ValueError) as error:
        sys.exit(f"error: {error}")
