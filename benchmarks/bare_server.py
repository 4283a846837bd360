"""The baseline: Tornado commits one SQLite row for each message, and broadcasts it."""

import asyncio
import sqlite3
import sys

from tornado.web import Application, RequestHandler
from tornado.websocket import WebSocketHandler


class Phone(WebSocketHandler):
    def open(self) -> None:
        self.set_nodelay(True)
        self.settings["phones"].append(self)
        self.write_message('{"stamp":"0"}')

    def on_message(self, message: str) -> None:
        if "pulse" in message:
            self.write_message('{"timer":null}')
            return
        with self.settings["db"] as db:
            db.execute("INSERT INTO events VALUES (?)", [message])
        for phone in self.settings["phones"]:
            phone.write_message(message)


class Ping(RequestHandler):
    def get(self) -> None:
        self.set_status(204)


async def main(port: int, path: str) -> None:
    db = sqlite3.connect(path)
    db.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; CREATE TABLE events (data)")
    Application([("/live", Phone), ("/ping", Ping)], db=db, phones=[]).listen(port, "127.0.0.1")
    await asyncio.Event().wait()


if __name__ == "__main__":
    asyncio.run(main(int(sys.argv[1]), sys.argv[2]))
