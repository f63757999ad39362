"""Raw IQ and SigMF, against bytes and JSON that NumPy and the standard library make."""

import hashlib
import json
import os
import tarfile

import numpy as np
import pytest
from insight import io
from support import assert_same, cpu_only, to_numpy

pytestmark = cpu_only

NUMBERS = ["i8", "u8"] + [
    number + order
    for number in ["f32", "f64", "i16", "u16", "i32", "u32"]
    for order in ["_le", "_be"]
]
START = "core:sample_start"


def stored(datatype, frames, channels):
    """Some bytes, and the samples that they stand for."""
    kind, bits = datatype[1], int(datatype[2:].split("_")[0])
    dtype = np.dtype(f"{'>' if 'be' in datatype else '<'}{kind}{bits // 8}")
    rng, count = np.random.default_rng(0), frames * channels * (1 + ("c" in datatype))
    if kind == "f":
        raw = values = rng.normal(size=count).astype(dtype)
    else:
        raw = np.frombuffer(rng.bytes(count * dtype.itemsize), dtype).copy()
        raw[:2] = np.iinfo(dtype).min, np.iinfo(dtype).max
        values = raw / 2 ** (bits - 1) - (kind == "u")
    values = values.astype(np.result_type(np.float32, dtype))
    values = values[::2] + 1j * values[1::2] if "c" in datatype else values
    return raw.tobytes(), values.reshape(-1, channels).squeeze()


def recording(folder, data, fields=None, captures=()):
    fields = {"core:version": "1.2.0", "core:datatype": "ri8"} | (fields or {})
    meta = {"global": fields, "captures": captures, "annotations": []}
    (folder / "a.sigmf-meta").write_text(json.dumps(meta))
    (folder / "a.sigmf-data").write_bytes(data)
    return folder / "a"


@pytest.mark.parametrize("number", NUMBERS)
@pytest.mark.parametrize("kind", "cr")
def test_every_datatype(tmp_path, kind, number):
    datatype, path = kind + number, tmp_path / "raw"
    for channels in (1, 3):
        data, expected = stored(datatype, 50, channels)
        path.write_bytes(b"odd" + data)
        assert_same(io.read_iq(path, datatype, channels=channels, offset=3), expected)
        io.write_iq(path, expected, datatype)
        assert path.read_bytes() == data

    fields = {"core:datatype": datatype, "core:num_channels": 3}
    assert_same(io.read_sigmf(recording(tmp_path, data, fields)).samples, expected)
    io.write_sigmf(tmp_path / "b", expected, datatype=datatype)
    assert (tmp_path / "b.sigmf-data").read_bytes() == data
    written = json.loads((tmp_path / "b.sigmf-meta").read_text())["global"]
    assert written.items() >= fields.items()


def test_blocks(tmp_path):
    data, x = stored("ci16", 40_000, 2)
    with (
        io.IqWriter(tmp_path / "a.cs16", channels=2) as raw,
        io.SigmfWriter(tmp_path / "a.sigmf", datatype="ci16", channels=2) as archive,
    ):
        for block in np.split(x, [0, 7, 30_000]):
            raw.write(block)
            archive.write(block)
    assert (tmp_path / "a.cs16").read_bytes() == data
    for reader in [
        io.IqReader(tmp_path / "a.cs16", channels=2, block=15_000),
        io.SigmfReader(tmp_path / "a.sigmf", block=15_000),
    ]:
        with reader:
            assert (reader.frames(), reader.channels()) == x.shape
            blocks = [to_numpy(block) for block in reader]
            np.testing.assert_array_equal(np.concatenate(blocks), x)
            reader.seek(-3)
            assert (reader.position(), len(blocks)) == (39_997, 3)
            assert_same(reader.read(9), x[-3:])


def test_rounding_and_clipping(tmp_path):
    io.write_iq(tmp_path / "a.ru8", [-np.inf, -1, 0.5 / 128, 1.5 / 128, 1, 9])
    assert list((tmp_path / "a.ru8").read_bytes()) == [0, 0, 128, 130, 255, 255]


def test_raw_faults(tmp_path):
    path = tmp_path / "a.bin"
    path.write_bytes(bytes(9))
    with pytest.warns(RuntimeWarning, match="a.bin is cut short by 3 bytes"):
        assert io.read_iq(path, "ci16").shape == (2,)
    for options, fault in [
        ({}, "give a `datatype`"),
        ({"datatype": "ci12"}, '"ci12" is not a datatype'),
        ({"datatype": "cu8", "channels": 0}, "channels, not 0"),
        ({"datatype": "cu8", "offset": 10}, "9 bytes, and `offset` is 10"),
    ]:
        with pytest.raises(ValueError, match=fault):
            io.read_iq(path, **options)
    with pytest.raises(TypeError, match="must be complex"):
        io.write_iq(path, [0.0], "cf32")

    reader = io.IqReader(path, "ru8")
    os.truncate(path, 4)
    with pytest.raises(ValueError, match="cut short, at frame 4"):
        reader.read()


def test_metadata_is_written_and_comes_back(tmp_path):
    place = {"type": "Point", "coordinates": [-107.6183682, 0.1 + 0.2]}
    fields = {"core:geolocation": json.dumps(place), "core:description": "[1]"}
    fields |= {"my:flag": True, "my:count": 2**64 - 1, "my:nothing": None}
    notes = [{START: 1, "core:label": "é"}, {START: 2, "core:sample_count": 1}]
    with io.SigmfWriter(tmp_path / "a.v1", 2.4e6, 915e6, fields) as writer:
        writer.write([1j, 2, 3])
        writer.capture({START: 2, "core:frequency": 916e6})
        for note in reversed(notes):
            writer.annotate(note)

    checksum = hashlib.sha512((tmp_path / "a.v1.sigmf-data").read_bytes()).hexdigest()
    expected = {
        "global": fields
        | {"core:geolocation": place, "core:sha512": checksum, "core:num_channels": 1}
        | {"core:datatype": "cf32_le", "core:sample_rate": 2.4e6}
        | {"core:version": "1.2.6"},
        "captures": [
            {START: n, "core:frequency": f} for n, f in [(0, 915e6), (2, 916e6)]
        ],
        "annotations": notes,
    }
    assert json.loads((tmp_path / "a.v1.sigmf-meta").read_bytes()) == expected
    for name in ["a.v1", "a.v1.sigmf-meta", "a.v1.sigmf-data"]:
        found = io.read_sigmf(tmp_path / name)
        assert (found.rate, found.frequency) == (2.4e6, 915e6)
        assert found.annotations == tuple(notes)
    reader = io.SigmfReader(tmp_path / "a.v1")
    assert found[1:3] == (reader.rate(), reader.frequency())
    assert found[3:] == (reader.fields(), reader.captures(), reader.annotations())

    io.write_sigmf(tmp_path / "b.sigmf", *found)
    with tarfile.open(tmp_path / "b.sigmf") as archive:
        assert json.load(archive.extractfile("b/b.sigmf-meta")) == expected
        data = archive.extractfile("b/b.sigmf-data").read()
    assert hashlib.sha512(data).hexdigest() == checksum


@pytest.mark.parametrize(("offset", "origin"), [(0, 0), (1000, 1000), (1000, 0)])
def test_headers_and_trailing_bytes(tmp_path, offset, origin):
    data = b"HEAD\1\2\3HD\4\5END"
    (tmp_path / "other.dat").write_bytes(data)
    fields = {"core:dataset": "other.dat", "core:trailing_bytes": 3}
    fields |= {"core:offset": offset}
    fields |= {"core:sha512": hashlib.sha512(data).hexdigest().upper()}
    captures = [
        {START: origin + start, "core:header_bytes": header}
        for start, header in [(0, 4), (1, 0), (3, 2)]
    ]
    path = recording(tmp_path, b"", fields, captures)
    found = io.read_sigmf(path)
    assert (found.samples * 128).tolist() == [1, 2, 3, 4, 5]
    reader = io.SigmfReader(path)
    reader.seek(2)
    assert (reader.read(2) * 128).tolist() == [3, 4]

    io.write_sigmf(tmp_path / "b", *found)
    assert io.read_sigmf(tmp_path / "b").samples.tolist() == found.samples.tolist()


def test_an_archive_of_several(tmp_path):
    path = tmp_path / "all.sigmf"
    with tarfile.open(path, "w") as archive:
        for name, data in [("one", b"\x40"), ("two" * 50, b"\x20")]:
            (tmp_path / name).mkdir()
            archive.add(recording(tmp_path / name, data).parent, name)
    assert io.read_sigmf(path, name="two" * 50 + "/a").samples.tolist() == [0.25]
    with pytest.raises(ValueError, match='"one/a", "twotwo.* `name`'):
        io.read_sigmf(path)


@pytest.mark.parametrize(
    ("fields", "captures", "fault"),
    [
        ({"core:sha512": "0" * 128}, [], "data: .* does not match its `core:sha512`"),
        ({"core:datatype": "cf16_le"}, [], 'meta: "cf16_le" is not a datatype'),
        ({"core:sample_rate": "1e6"}, [], 'must be a positive number, not "1e6"'),
        ({"core:num_channels": 2**62}, [], "channels, not 4611686018427387904"),
        ({"core:trailing_bytes": 2**63}, [], "cut short"),
        ({"core:dataset": "../a.sigmf-data"}, [], "a file beside it"),
        ({"core:metadata_only": True}, [], "has no samples"),
        ({}, [{}], "a capture has no `core:sample_start`"),
        ({}, [{START: 2**63, "core:header_bytes": 2**63}], "cut short"),
        ({}, [{START: n, "core:header_bytes": 1} for n in (1, 0)], "not in order"),
        ({}, {}, "`captures` are not a list"),
    ],
)
def test_faults_in_a_recording(tmp_path, fields, captures, fault):
    with pytest.raises(ValueError, match=fault):
        io.read_sigmf(recording(tmp_path, bytes(4), fields, captures))


def test_what_is_read_all_the_same(tmp_path):
    needed = [{"name": "acme", "version": "1.0.0", "optional": False}]
    fields = {"core:sha512": "0" * 128, "core:extensions": needed}
    path = recording(tmp_path, bytes(4), fields)
    with pytest.warns(RuntimeWarning, match='extension "acme"'):
        assert io.read_sigmf(path, verify=False).samples.shape == (4,)


@pytest.mark.parametrize(
    ("options", "fault"),
    [
        ({"rate": -1}, "positive number, not -1"),
        ({"fields": {"author": "me"}}, "core:author"),
        ({"fields": {"my:gain": np.nan}}, "my:gain"),
        ({"annotations": [{"core:label": "x"}]}, "has no `core:sample_start`"),
        ({"annotations": [{START: 0, "core:freq_lower_edge": 1}]}, "together"),
    ],
)
def test_metadata_against_the_specification_is_not_written(tmp_path, options, fault):
    with pytest.raises(ValueError, match=fault):
        io.write_sigmf(tmp_path / "a", [1j], **options)
    assert os.listdir(tmp_path) == []
