import bz2
import gzip
import io
import lzma
import random
import zipfile
from compression import zstd

import pytest

from sarcflow.errors import SarcflowError
from sarcflow.ingest.streams import open_bytes

DATA = random.Random(0).randbytes(100_000).hex().encode()
PAGE = b"\n<!DOCTYPE html><html><body>404</body></html>"


def zipped(data, names=("inner/posts.csv", "__MACOSX/._posts.csv")):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in names:
            archive.writestr(name, data)
    return buffer.getvalue()


PACKERS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "zst": zstd.compress}
PACKERS["zip"] = lambda data: zipped(data, ["posts.csv"])


def content(path):
    with open_bytes(path) as stream:
        return stream.read()


@pytest.mark.parametrize("suffix", PACKERS)
def test_archives_are_unpacked_and_damage_is_named(save, suffix):
    packed = PACKERS[suffix](DATA)
    assert content(save(f"whole.{suffix}", packed)) == DATA
    with pytest.raises(SarcflowError, match=rf"cut\.{suffix} is truncated or corrupt"):
        content(save(f"cut.{suffix}", packed[: len(packed) // 2]))
    with pytest.raises(SarcflowError, match=rf"page\.{suffix} is an HTML"):
        content(save(f"page.{suffix}", PAGE))


def test_a_zstd_window_of_two_gigabytes(save):
    # The magic number, a header with a window of 2**(10 + 21), and one raw block of two bytes.
    frame = b"\x28\xb5\x2f\xfd" + bytes([0, 21 << 3]) + bytes([2 << 3 | 1, 0, 0]) + b"hi"
    assert content(save("dump.zst", frame)) == b"hi"


def test_a_file_that_a_browser_already_unpacked(save):
    assert content(save("posts.csv.gz", b"text\n")) == b"text\n"


def test_a_zip_is_read_as_the_one_file_in_it(read):
    assert read("download.zip", zipped(b"text,label\nhi,1\n"))["label"] == [1]
    with pytest.raises(SarcflowError, match="holds 2 files"):
        read("two.zip", zipped(b"text\n", ["a.csv", "b.csv"]))


def test_missing_and_empty_files(tmp_path, save):
    with pytest.raises(SarcflowError, match=r"gone\.txt does not exist"):
        content(tmp_path / "gone.txt")
    with pytest.raises(SarcflowError, match=r"nothing\.txt is empty"):
        content(save("nothing.txt", b""))


def test_the_callers_own_errors_are_not_blamed_on_the_file(save):
    with pytest.raises(OSError, match="disk full"), open_bytes(save("fine.txt", b"hi")):
        raise OSError("disk full")
