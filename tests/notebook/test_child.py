"""The process that `serve` starts."""

import sys
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest

import hiddenroles
from tools.evening import NAMES
from tools.server import HOST_KEY, Server


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc.")
def test_no_worker_inherits_the_pipe_that_the_server_waits_on(tmp_path, monkeypatch):
    monkeypatch.setenv("HIDDENROLES_HOST_KEY", HOST_KEY)
    with hiddenroles.serve(port=0, address="127.0.0.1", data_dir=tmp_path) as served:
        client = Server(tmp_path)
        client.port = urlsplit(served.url).port
        room = client.open_room("rozvrat", NAMES).start()
        room.send("end_match")
        assert client.request("GET", f"/debrief/{room.code}").status == 200
        pipe = Path(f"/proc/self/fd/{served._process.stdin.fileno()}").readlink()
        workers = psutil.Process(served._process.pid).children()
        inputs = [Path(f"/proc/{worker.pid}/fd/0") for worker in workers]
        assert workers
        assert pipe not in [path.readlink() for path in inputs if path.exists()]
