"""What one room's curious class, or one huge request, costs another room.

Run it on an idle machine: python -m benchmarks.floods [reloads] [bodies]
"""

import http.client
import re
import socket
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from multiprocessing import get_context
from statistics import median

import psutil
from websockets.exceptions import WebSocketException

from benchmarks.clients import PULSE, chance, p95, rooms_of_twelve, run_parts
from tools.panel_client import big_screen
from tools.server import Player, Server

CLIENTS, SECONDS = 30, 40
UNKEYED = "/p/x/live", "/host", "/static/js/bokeh.min.js", "/api/seats/x/live"


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def page_alone(server: Server, path: str) -> int:
    return server.request("GET", path).status


def page_and_socket(server: Server, path: str) -> int:
    try:
        with big_screen(server, path) as board:
            board.post(PULSE)
    except (TypeError, WebSocketException):  # The page that asks for patience holds no token.
        return 429
    return 200


def page_and_scripts(server: Server, path: str) -> int:
    """As a browser with nothing in its cache, for which the server compresses each script."""
    page = server.request("GET", path)
    for script in re.findall(r'<script[^>]* src="/?([^"]+)"', page.text):
        with closing(http.client.HTTPConnection("127.0.0.1", server.port)) as connection:
            connection.request("GET", f"/{script}", headers={"Accept-Encoding": "gzip"})
            connection.getresponse().read()
    return page.status


def reload_for_a_while(load: Callable[[Server, str], int], server: Server, path: str) -> None:
    def one_client(_number: int) -> Counter[int]:
        statuses: Counter[int] = Counter()
        while time.monotonic() < end:
            statuses[load(server, path)] += 1
        return statuses

    end = time.monotonic() + SECONDS
    with ThreadPoolExecutor(CLIENTS) as threads:
        statuses = sum(threads.map(one_client, range(CLIENTS)), Counter())
    print(f"  {statuses[200]} loads, and {statuses[429]} asked to wait", flush=True)


def requests_for(player: Player, seconds: float) -> list[float]:
    """A read and a move in turn, about ten a second."""
    times, end = [], time.monotonic() + seconds
    while time.monotonic() < end:
        move = player.options("snoop")[0]
        for work in (lambda: player.document), (lambda move=move: player.post(move)):
            time.sleep(chance.uniform(0.05, 0.15))
            times.append(timed(work))
    return times


def reloads(server: Server) -> None:
    flooded, other = rooms_of_twelve(server, 2)
    path, player = f"/host?board={flooded.code}", other.players[0]
    loads = [time.sleep(1) or timed(lambda: page_alone(server, path)) for _ in range(11)]
    one_load = 1000 * median(loads[1:])
    calm = requests_for(player, 10)
    print(f"One page's load: {one_load:.0f} ms")
    print(f"With no flood: median {1000 * median(calm):.1f} ms, p95 {p95(calm):.1f} ms")
    for load in page_alone, page_and_socket, page_and_scripts:
        print(f"{CLIENTS} clients, {load.__name__.replace('_', ' ')}:", flush=True)
        flood = get_context("fork").Process(target=reload_for_a_while, args=(load, server, path))
        flood.start()
        times = requests_for(player, SECONDS)
        flood.join()
        print(
            f"  the other room: median {1000 * median(times):.1f} ms, p95 {p95(times):.0f} ms,"
            f" slowest {1000 * max(times):.0f} ms. Server: {megabytes(server):.0f} MB"
        )
    print(f"Target: a median of at most {2 * one_load:.0f} ms, and a p95 under 250 ms")


def bodies(server: Server) -> None:
    before = megabytes(server)
    with ExitStack() as stack:
        for path in UNKEYED:
            sender = stack.enter_context(socket.create_connection(("127.0.0.1", server.port)))
            with suppress(ConnectionError):
                head = f"POST {path} HTTP/1.1\r\nHost: a\r\nContent-Length: 60000001\r\n\r\n"
                sender.sendall(head.encode() + bytes(60_000_000))
        time.sleep(1)
        print(f"Four unfinished bodies of 60 MB: {megabytes(server) - before:+.1f} MB")


def megabytes(server: Server) -> float:
    return psutil.Process(server.process.pid).memory_info().rss / 1e6


if __name__ == "__main__":
    run_parts(reloads, bodies)
