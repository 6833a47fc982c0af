import bz2
import errno
import hashlib
import os
import random
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from sarcflow.corpora import downloads
from sarcflow.corpora.catalogue import Remote
from sarcflow.corpora.downloads import locate
from sarcflow.errors import SarcflowError
from sarcflow.ingest.source import Source

TRAIN, TEST = b"TrainSen\t1\tso fun\n", b"TrainSen\t0\ta bus\n"


@pytest.fixture(autouse=True)
def site(monkeypatch, tmp_path):
    """A loopback server that stands in for every named source."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            self.send_response(200 if self.path in server.pages else 404)
            self.end_headers()
            self.wfile.write(server.pages.get(self.path, b""))

        def log_message(self, *_):
            pass

    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.asked, server.pages = [], {"/Train_v1.txt": TRAIN, "/Test_v1.txt": TEST}
    server.url = url = f"http://127.0.0.1:{server.server_port}"
    monkeypatch.setenv("SARCFLOW_DATA", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(downloads, "RETRIES", 0)
    monkeypatch.setattr(downloads, "SARC", {"sarc-pol": url})
    monkeypatch.setattr(downloads, "VECTORS", {"glove-42b": ("glove", Remote(f"{url}/v.txt"))})
    ghosh = [
        Remote(url + at, hashlib.sha256(body).hexdigest()) for at, body in server.pages.items()
    ]
    monkeypatch.setattr(downloads, "TWEETS", {"ghosh": ghosh, "isarcasmeval": []})
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def test_a_named_dataset_is_downloaded_once(site, tmp_path):
    source = Source(source="ghosh")
    assert source.files() == [tmp_path / "ghosh/Train_v1.txt", tmp_path / "ghosh/Test_v1.txt"]
    assert source.read()["split"].tolist() == ["train", "test"]
    assert site.asked == ["/Train_v1.txt", "/Test_v1.txt"]


def test_word_vectors_are_a_file_and_no_source_of_posts(site, tmp_path):
    with pytest.raises(SarcflowError, match="word vectors, not posts"):
        Source(source="glove-42b").files()
    assert site.asked == []
    site.pages["/v.txt"] = b"a 1 2\n"
    assert locate("glove-42b") == tmp_path / "glove/v.txt"


def test_only_the_files_that_are_needed_and_absent_are_fetched(site, save):
    save("sarc-pol/comments.json", "{}")
    site.pages = {f"/{s}-unbalanced.csv.bz2": bz2.compress(b"a|b|1") for s in ("train", "test")}
    files = Source(source="sarc-pol", unbalanced=True).files()
    assert site.asked == list(site.pages)
    assert [file.name for file in files] == ["comments.json", *(at[1:] for at in site.pages)]


def test_files_already_there_need_no_writing(site, save):
    folder = save("ghosh/Train_v1.txt", TRAIN).parent
    save("ghosh/Test_v1.txt", TEST)
    before = folder.stat().st_mtime_ns
    assert locate("ghosh") == folder
    assert (site.asked, folder.stat().st_mtime_ns) == ([], before)


@pytest.mark.parametrize(
    ("name", "file", "body", "cause"),
    [
        ("sarc-pol", "comments.json.bz2", None, "404"),
        ("sarc-pol", "comments.json.bz2", b"<html>Sign in</html>", "error page"),
        ("ghosh", "Train_v1.txt", b"TrainSen\t1\tother\n", "checksum"),
    ],
)
def test_a_failed_download_says_what_to_do_and_keeps_nothing(
    site, tmp_path, name, file, body, cause
):
    site.pages = {f"/{file}": body} if body else {}
    with pytest.raises(SarcflowError, match=cause) as error:
        locate(name)
    assert f"fetch {site.url}/{file} and save it as {tmp_path / name / file}" in str(error.value)
    assert list((tmp_path / name).iterdir()) == []


def test_a_full_disk_is_not_blamed_on_the_server(monkeypatch):
    def fill(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(downloads, "_download", fill)
    with pytest.raises(SarcflowError, match=r"Train_v1\.txt was not written .*make room"):
        locate("ghosh")


def test_a_name_may_start_with_a_tilde(save, monkeypatch):
    monkeypatch.chdir(save("~$posts.txt", "late again\n").parent)
    assert Source(source="~$posts.txt").read()["text"].tolist() == ["late again"]


def test_a_misspelt_name_lists_the_names():
    with pytest.raises(SarcflowError, match=r"sarc-poll does not exist.*sarc-pol, sarc-main"):
        locate("sarc-poll")


def test_an_archive_that_is_cut_short_is_not_kept(site, tmp_path):
    whole = bz2.compress(random.Random(0).randbytes(300_000).hex().encode(), compresslevel=1)
    site.pages = {"/comments.json.bz2": whole[:-100]}  # the server sends no Content-Length
    with pytest.raises(SarcflowError, match="cut short"):
        downloads.fetch("sarc-pol", "comments.json.bz2")
    assert list((tmp_path / "sarc-pol").iterdir()) == []
    site.pages = {"/comments.json.bz2": whole}
    assert downloads.fetch("sarc-pol", "comments.json.bz2").read_bytes() == whole


@pytest.mark.parametrize(("umask", "mode"), [(0o022, 0o644), (0o007, 0o660)])
def test_a_download_follows_the_umask(umask, mode):
    before = os.umask(umask)
    try:
        file = downloads.fetch("ghosh", "Test_v1.txt")
    finally:
        os.umask(before)
    assert file.stat().st_mode & 0o777 == mode


def test_a_users_own_file_wins_over_a_corpus_with_a_common_name(site, save, monkeypatch):
    monkeypatch.chdir(save("own/complaints", "late again\n").parent)
    assert Source(source="complaints").read()["text"].tolist() == ["late again"]
