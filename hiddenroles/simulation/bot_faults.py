"""One-line descriptions of an error in a user's bot."""

from pathlib import Path
from textwrap import shorten
from traceback import extract_tb

from hiddenroles.engine.refusal import Refusal

_PACKAGE = Path(__file__).parents[1]


def bot_failed(name: str, error: BaseException) -> Refusal:
    return Refusal(
        "bad_bots", "The bot “{name}” failed. {cause}", name=name, cause=error_and_line(error)
    )


def error_and_line(error: BaseException) -> str:
    """Describe an error, with the last line of the user's own files that it passed through."""
    if isinstance(error, SystemExit):
        cause = f"It called sys.exit({'' if error.code is None else repr(error.code)})"
    else:
        cause = f"{type(error).__name__}: {error}".removesuffix(": ")
    cause = shorten(cause, 300, placeholder=" …")
    if isinstance(error, SyntaxError) and error.filename:  # It names its own line.
        return cause
    places = [
        (file, frame.lineno)
        for frame in extract_tb(error.__traceback__)
        if not (file := Path(frame.filename)).is_relative_to(_PACKAGE)
        and not (frame.filename.startswith("<frozen") or file.parent.name == "importlib")
    ]
    # A library that the bot calls lies in another folder.
    own = [
        f" ({file.name}, line {line})"
        for file, line in places
        if file.parent == places[0][0].parent
    ]
    return cause + "".join(own[-1:])
