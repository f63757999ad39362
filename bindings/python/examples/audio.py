"""Takes the hum out of a recording and resamples it, a block at a time."""

import argparse
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import insight as ins
from insight import io, signal

ORDER = 6
# The made-up recording's parts, in Hz. At 16 kHz the whistle must go, not fold down.
HUM, TONE, WHISTLE = 50, 440, 15_000


def make_up(path: Path) -> None:
    """Two seconds of a hum, a tone and a whistle, louder on the left."""
    rate = 44_100
    phase = 2 * ins.pi / rate * ins.arange(2 * rate)
    x = 0.2 * ins.sin(HUM * phase) + 0.5 * ins.sin(TONE * phase)
    x += 0.1 * ins.sin(WHISTLE * phase)
    io.write_audio(path, ins.stack([x, x / 2], axis=1), rate)


def show_progress(done: int, total: int | None) -> None:
    if total and sys.stderr.isatty():
        bar = f"{'█' * (40 * done // total):░<40} {100 * done // total}%"
        print(f"\r{bar if done < total else ' ' * len(bar)}\r", end="", file=sys.stderr)


def cleaned(reader: io.AudioReader, sos: ins.Array, rate: int) -> Iterator[ins.Array]:
    """The result in blocks. Each stream keeps what it needs of the block before."""
    highpass = signal.SosStream(sos, axis=0)
    resampler = signal.ResampleStream(rate, reader.rate(), axis=0)
    for block in reader:
        block = block.astype(sos.dtype, device=sos.device)
        yield resampler.push(highpass.push(block))
        show_progress(reader.position(), reader.frames())
    if reader.position() == 0:
        raise ValueError("the recording has no samples")
    yield resampler.finish()


def summarise(blocks: Iterator[ins.Array], writer: io.AudioWriter | None) -> None:
    frames, samples, energy, clipped = 0, 0, 0.0, 0
    for block in blocks:
        if writer:
            writer.write(block)
        frames += len(block)
        samples += block.size
        energy += float(ins.sum(block * block))
        clipped += int(ins.any(abs(block) > 1))
    print(f"The result has {frames} frames, with RMS {(energy / samples) ** 0.5:.6f}")
    if writer and clipped:
        print("Some of it passed full scale, and was clipped")


def amplitude(audio: io.Audio, hertz: int) -> float:
    """Of one frequency, in the last second of the left channel."""
    spectrum = ins.fft.fft(audio.samples[-audio.rate :, 0])
    return 2 * float(abs(spectrum[hertz % audio.rate])) / audio.rate


def check(source: Path, output: Path, sos: ins.Array) -> None:
    before, after = io.read_audio(source), io.read_audio(output)
    print(f"\n{'amplitude':<20}{'before':>8}{'after':>8}")
    for name, hertz in [("hum", HUM), ("tone", TONE), ("whistle", WHISTLE)]:
        levels = "".join(f"{amplitude(audio, hertz):8.4f}" for audio in (before, after))
        print(f"{name:<8}{hertz:6} Hz   {levels}")

    filtered = signal.sosfilt(sos, before.samples, axis=0)
    whole = signal.resample_poly(filtered, after.rate, before.rate, axis=0)
    error = float(ins.max(abs(whole - after.samples)))
    if not error <= 2**-15:
        raise ValueError(f"the blocks differ from the whole by {error}")
    print("Block by block, it is within a 16-bit step of the same done all at once")


def main(file: Path | None, output: Path | None, rate: int, cutoff: float) -> None:
    output = output or Path(tempfile.mkdtemp(prefix="insight-"))
    if output.is_dir() or not (output.exists() or output.suffix):
        output.mkdir(parents=True, exist_ok=True)
        output /= "audio.wav"
    with tempfile.TemporaryDirectory() as folder:
        source = file or Path(folder) / "made-up.wav"
        if file is None:
            make_up(source)
        with io.AudioReader(source) as reader:
            channels, old_rate = reader.channels(), reader.rate()
            print(f"{source.name}: {channels} channel(s) at {old_rate} Hz")
            print(f"Cutting what is below {cutoff:g} Hz, and resampling to {rate} Hz")
            sos = signal.butter(ORDER, cutoff, "highpass", output="sos", fs=old_rate)
            assert isinstance(sos, ins.Array)
            with io.AudioWriter(output, rate, channels) as writer:
                summarise(cleaned(reader, sos, rate), writer)
            print(f"Wrote {output}")
            if file is None:
                check(source, output, sos)

            # A pipe cannot be read twice.
            if ins.has_device("gpu") and source.is_file():
                gpu = ins.get_device("gpu")
                print(f"\nOn {gpu} ({gpu.name}), in single precision")
                reader.seek(0)
                summarise(
                    cleaned(reader, sos.astype("float32", device=gpu), rate), None
                )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "file", nargs="?", type=Path, help="a WAV or FLAC file [default: a made-up one]"
    )
    parser.add_argument(
        "--output",
        type=Path,
        metavar="PATH",
        help="a WAV or FLAC file to write, or a folder [default: a temporary one]",
    )
    parser.add_argument(
        "--rate", type=int, default=16_000, help="the new rate in Hz [default: 16000]"
    )
    parser.add_argument(
        "--cutoff",
        type=float,
        default=120,
        help="the frequency in Hz below which to cut [default: 120]",
    )
    try:
        main(**vars(parser.parse_args()))
    except (OSError, ValueError) as error:
        sys.exit(f"error: {error}")
