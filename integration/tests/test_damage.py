"""Every format, cut at every length and with every byte changed: the right rows or an error."""

import json
import random
import tarfile
from collections import Counter, defaultdict
from io import BytesIO
from pathlib import Path

import pytest
from harness import decant, place
from samples import PASSWORD, samples

SAMPLES = samples()
WITHOUT_CHECKSUM = ("hadoop.snappy", "hadoop.lz4", "compress.Z", "alone.lzma", "raw.deflate")
CHECK = ("check", "--json", "--columns", "id INT, v STRING", "-p", "field.delim=,")


def variants(data):
    masks = random.Random(len(data))
    yield from ((f"cut-{length}", data[:length]) for length in range(1, len(data)))
    for at, byte in enumerate(data):
        for mask in (0xFF, 1 << masks.randrange(8)):
            yield f"flip-{at}-{mask}", data[:at] + bytes([byte ^ mask]) + data[at + 1 :]


def unprotected(name, data):
    """The offsets that no checksum covers, and at which a change gives other text."""
    if name == "tar":
        with tarfile.open(fileobj=BytesIO(data)) as archive:
            return {at for member in archive for at in range(member.offset_data, member.offset_data + member.size)}
    if name == "snappy-frame":
        # The type of its one chunk, which can turn into that of padding.
        return {10}
    return set(range(len(data))) if name in WITHOUT_CHECKSUM else set()


def is_unmarked_end(name, length):
    """These two formats have no end mark. Snappy's first chunk has ten bytes."""
    return name == "compress.Z" or name == "snappy-frame" and length == 10


@pytest.mark.parametrize("name", SAMPLES)
def test_damage_never_gives_other_rows(tmp_path, name):
    data, suffix = SAMPLES[name], Path(name).suffix
    files = {f"{label}{suffix}": variant for label, variant in [("whole", data), *variants(data)]}
    out, _ = decant(*CHECK, place(tmp_path, files), status=1, env={"DECANT_PASSWORD": PASSWORD})
    members = defaultdict(list)
    for member in json.loads(out)["members"]:
        members[Path(member["file"]).name].append(member)
    whole = [(member["rows"], member["sha256"]) for member in members[f"whole{suffix}"]]
    assert sum(rows for rows, _ in whole) in (3, 5)

    outcomes, undetectable = Counter(), unprotected(name, data)
    for file in files.keys() - {f"whole{suffix}"}:
        assert not any("internal error" in (member["error"] or "") for member in members[file])
        kind, at, *_ = file.removesuffix(suffix).split("-")
        if any(member["status"] != "ok" for member in members[file]):
            outcomes["error"] += 1
        elif [(member["rows"], member["sha256"]) for member in members[file]] == whole:
            outcomes["right"] += 1
        elif kind == "flip" and int(at) in undetectable or kind == "cut" and is_unmarked_end(name, int(at)):
            outcomes["undetectable"] += 1
        else:
            pytest.fail(f"{file} gives {members[file]}")
    print(name, dict(outcomes))


def test_a_fixed_width_file_with_a_trailer_is_never_cut_unnoticed(tmp_path):
    text = b"  1alpha\n  2beta \n  3gamma\nEND 3\n"
    fixed = ["decant.format=fixed", "decant.fields=3,5", r"decant.trailer=^END (?<rows>\d+)$", "decant.require=rows"]
    files = {"whole": text} | {f"cut-{length}": text[:length] for length in range(len(text) - 1)}
    out, _ = decant(*CHECK[:4], *(word for one in fixed for word in ("-p", one)), place(tmp_path, files), status=1)
    assert [Path(member["file"]).name for member in json.loads(out)["members"] if member["status"] == "ok"] == ["whole"]
