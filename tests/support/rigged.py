"""The real server, rigged for faults.

Each life is forked from a process that has done the imports, so a restart takes a moment instead
of seconds. The countdown to a deal is skipped unless asked for. The wall clock can be set, one
room's rules can be made to raise, and a stop can be made to last, as on a busy laptop. It can
believe that it has other adapters, while it still listens on loopback alone, and it can have
places for fewer screens.
"""

import asyncio
import atexit
import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from functools import cache
from pathlib import Path

import psutil

from tools.server import Server, until

NO_FAULTS = {
    "clock_offset": 0, "broken_room": None, "stop_seconds": 0, "adapters": None,
    "most_screens": None,
}  # fmt: skip


class RiggedServer(Server):
    def __init__(self, folder, *flags, countdown=0):
        super().__init__(folder, *flags)
        self._countdown, self._faults = countdown, folder.with_name(folder.name + ".faults")

    def start(self):
        order = {
            "argv": self.command[2:], "env": self.env, "log": str(self.log),
            "faults": str(self._faults), "countdown": self._countdown,
        }  # fmt: skip
        print(json.dumps(order), file=_parent().stdin, flush=True)
        self.process = Life(int(_parent().stdout.readline()))
        until(self._answers, 90)
        return self

    def stop(self):
        with suppress(psutil.NoSuchProcess):
            super().stop()

    def rig(self, **faults):
        assert faults.keys() <= NO_FAULTS.keys()
        self._faults.write_text(json.dumps(NO_FAULTS | faults))
        self.process.send_signal(signal.SIGUSR1)
        until(lambda: not self._faults.exists())


class Life(psutil.Process):
    def poll(self):
        return None if self.is_running() else 1


@cache
def _parent():
    parent = subprocess.Popen(
        [sys.executable, "-m", "tests.support.rigged"],
        cwd=Path(__file__).parents[2],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    )
    atexit.register(parent.communicate)
    return parent


def _fork_servers():
    faults, real_time = dict(NO_FAULTS), time.time
    time.time = lambda: real_time() + faults["clock_offset"]  # Before anything imports it.

    import hiddenroles.web.server.main  # noqa: F401

    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    for line in sys.stdin:
        if pid := os.fork():
            print(pid, flush=True)
        else:
            return _serve(json.loads(line), faults)
    return None


def _serve(order, faults):
    from hiddenroles import cli
    from hiddenroles.rooms import state
    from hiddenroles.web.server import addresses, limits

    def read_faults(*_, most_screens=limits.MAX_SCREENS_OF_A_ROOM):
        path = Path(order["faults"])
        faults.update(json.loads(path.read_text()))
        limits.MAX_SCREENS_OF_A_ROOM = faults["most_screens"] or most_screens
        path.unlink()

    def decide(self, rule, now, real=state.RoomState.run_rule):
        if self.lobby.code == faults["broken_room"]:
            raise ZeroDivisionError("a planted fault")
        return real(self, rule, now)

    async def wind_down(loop, *timeout, real=asyncio.BaseEventLoop.shutdown_default_executor):
        await real(loop, *timeout)
        await asyncio.sleep(faults["stop_seconds"])

    addresses.Addresses.listens_everywhere = property(lambda _: faults["adapters"] is not None)
    addresses.adapter_addresses = lambda: {host: "vpn" not in host for host in faults["adapters"]}
    addresses.ADAPTER_SECONDS = 0
    asyncio.BaseEventLoop.shutdown_default_executor = wind_down
    state.RoomState.run_rule, state.COUNTDOWN_SECONDS = decide, order["countdown"]
    signal.signal(signal.SIGUSR1, read_faults)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    log = os.open(order["log"], os.O_WRONLY | os.O_CREAT | os.O_APPEND)
    os.dup2(log, 1)
    os.dup2(log, 2)
    signal.signal(signal.SIGHUP, signal.SIG_DFL)  # The tests may run under nohup.
    os.environ.update(order["env"])
    sys.argv = order["argv"]
    cli.main()


if __name__ == "__main__":
    _fork_servers()
