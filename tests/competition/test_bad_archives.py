import bz2
import io
import os
import random
import struct
import subprocess
import sys
import tarfile
import zipfile

import pytest

from hushroom.results.reader import open_results
from hushroom.submissions import unpack
from hushroom.submissions.unusable import Unusable
from tests.competition.classes import bot_source, zipped

BOT = bot_source()
MEGABYTE = 2**20
# A child would inherit the peak of a large test process, so a small one stands between.
MEASURED = (
    "import resource as r, subprocess as s, sys; s.run(sys.argv[1:], check=True, stdout=2);"
    "print(r.getrusage(r.RUSAGE_CHILDREN).ru_maxrss)"
)


def zip_of(method, data):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        archive.writestr("bot.py", data)
    return bytearray(buffer.getvalue())


def header(name, size, kind=tarfile.REGTYPE, **pax):
    member = tarfile.TarInfo(name)
    member.size, member.type, member.pax_headers = size, kind, pax
    return member.tobuf()


def bad_archives():
    zeros = bz2.compress(bytes(10 * MEGABYTE)) * 50
    dictionary, broken = zip_of(zipfile.ZIP_LZMA, BOT), zip_of(zipfile.ZIP_LZMA, BOT * 20)
    dictionary[41:45] = b"\xff" * 4
    broken[60:90] = b"\xff" * 30
    one = zipped({".git/x": ""})
    start, end = one.index(b"PK\1\2"), one.index(b"PK\5\6")
    index = one[start:end] * 1_000_000
    crowd = (
        one[:start] + index + struct.pack("<4s4H2LH", b"PK\5\6", 0, 0, 1, 1, len(index), start, 0)
    )
    sparse = {"GNU.sparse.map": "0,0", "GNU.sparse.size": str(2**40)}
    return {
        "deep.zip": (zipped({"d/" * 1500 + "bot.py": BOT}), "100 deep"),
        "broken.zip": (broken, "damaged"),
        "dictionary.zip": (dictionary, "too much memory"),
        "crowd.zip": (crowd, "too much memory"),
        "large.tar.bz2": (bz2.compress(header("x", 499 * MEGABYTE)) + zeros, "larger than 200"),
        "pax.tar.bz2": (bz2.compress(header("x", 499 * MEGABYTE, b"x")) + zeros, "too much memory"),
        "litter.tar": (header(".git/x", 2**40), "too much memory or time"),
        "sparse.tar": (header("x", 0, **sparse) + bytes(1024), "too much memory or time"),
        "inner.zip": (zipped({"a.zip": zipped({"b.zip": bytes(broken)})}), "damaged"),
        "settings.zip": (zipped({"bot.toml": "#" * 2 * MEGABYTE}), "larger than 1 MB"),
    }


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits a process's memory")
@pytest.mark.slow
def test_bad_archives_exclude_their_teams_and_a_large_bot_plays_within_300_mb(tmp_path):
    folder, out, archives = tmp_path / "in", tmp_path / "r.hushroom", bad_archives()
    folder.mkdir()
    for name, (data, _) in archives.items():
        (folder / name).write_bytes(data)
    with zipfile.ZipFile(folder / "honest.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as big:
        big.writestr("bot.py", BOT)
        big.writestr("table.bin", bytes(199 * MEGABYTE))
    place = folder / "tower"
    for _ in range(150):
        os.mkdir(place := place if not place.exists() else place / "d")
    flags = "--game", "escape", "--rooms", "3", "--pair-seats", "", "--games", "1", "--out", out
    command = sys.executable, "-m", "hushroom", "compete", folder, *flags
    assert int(subprocess.check_output([sys.executable, "-c", MEASURED, *command])) < 300_000
    with open_results(out) as results:
        reasons = {team.source: team.exclusion for team in results.teams()}
        assert results.game_count() == 1
    assert not reasons["honest.zip"]
    assert "100 deep" in reasons["tower"]
    assert {n: reasons[n] for n, (_, reason) in archives.items() if reason not in reasons[n]} == {}


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2])
def test_an_archive_with_any_byte_changed_is_read_or_refused(tmp_path, method):
    rng, path, refused = random.Random(1), tmp_path / "a.zip", 0
    for _ in range(200):
        data = zip_of(method, BOT)
        data[rng.randrange(len(data))] = rng.randrange(256)
        path.write_bytes(data)
        try:
            pieces = [piece for _, piece in unpack._pieces(str(path), "team", 1, MEGABYTE)]
        except Unusable:
            refused += 1
        else:
            assert b"".join(pieces) in (BOT.encode(), b"")
    assert refused > 100
