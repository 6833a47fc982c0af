import logging

import pytest

from sarcflow.ingest.source import Source


@pytest.fixture
def save(tmp_path):
    def save(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def read(save):
    """The post table of a file with this name and content, as lists with None for gaps."""

    def read(name, content=None, **settings):
        path = name if content is None else save(name, content)
        posts = Source(source=str(path), **settings).read()
        return posts.astype(object).where(posts.notna(), None).to_dict("list")

    return read


@pytest.fixture
def said(caplog):
    """What has been logged since the last call."""
    caplog.set_level(logging.INFO, "sarcflow")

    def said():
        text = "\n".join(caplog.messages)
        caplog.clear()
        return text

    return said
