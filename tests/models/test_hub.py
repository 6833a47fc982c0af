"""Asking the Hub for an encoder, with a local server in its place."""

import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


@pytest.fixture
def empty_hub():
    """It lists a file that it does not have. Gives its address, and the files asked for."""
    asked = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            files = [{"type": "file", "path": "config.json", "size": 2, "oid": "0" * 40}]
            answer = files if "/tree/" in self.path else {"id": "any", "sha": "0" * 40}
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps(answer).encode())

        def do_HEAD(self):
            asked.append(self.path)
            self.send_error(404)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", asked
        server.shutdown()


@pytest.mark.parametrize("call", ["hub.pinned", "encoder.is_large"])
def test_an_endless_timeout_still_reaches_the_hub(call, empty_hub, tmp_path):
    address, asked = empty_hub
    settings = {
        "HF_HUB_ETAG_TIMEOUT": str(10**9),
        "HF_ENDPOINT": address,
        "no_proxy": "127.0.0.1",
        "HF_HUB_OFFLINE": "0",
        "HF_HUB_CACHE": str(tmp_path),
        "SARCFLOW_DATA": str(tmp_path),
    }
    code = f"from sarcflow.embed import encoder, hub; {call}('FacebookAI/roberta-base')"
    done = subprocess.run(
        [sys.executable, "-c", code], env=os.environ | settings, capture_output=True, text=True
    )
    assert "SarcflowError" in done.stderr.splitlines()[-1]
    assert any(path.endswith("config.json") for path in asked)
