"""The ways in which a person or the system tells the server to end."""

import ctypes
import signal
import sys
import threading
from collections.abc import Callable

CONSOLE_CLOSED = 2  # Windows' CTRL_CLOSE_EVENT. Logging off and shutting down have higher numbers.
_kept_for_windows: list[object] = []


def on_stop_request(stop: Callable[[], object], stopped: threading.Event) -> None:
    """Call `stop` at Ctrl+C, at a plain `kill`, and when the terminal closes."""
    for name in "SIGINT", "SIGTERM", "SIGBREAK", "SIGHUP":
        number = getattr(signal, name, None)
        is_under_nohup = name == "SIGHUP" and number and signal.getsignal(number) == signal.SIG_IGN
        if number and not is_under_nohup:
            signal.signal(number, lambda *_: stop())

    def on_console_event(event: int) -> bool:
        """Windows ends the process as soon as this returns, or else after five seconds."""
        if event < CONSOLE_CLOSED:
            return False  # A key, which arrives as a signal.
        stop()
        return stopped.wait()

    if sys.platform == "win32":
        handler = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_uint)(on_console_event)
        _kept_for_windows.append(handler)
        ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, True)
