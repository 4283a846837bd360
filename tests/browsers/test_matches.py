"""One match of each game in Firefox and in WebKit."""

from contextlib import ExitStack

import pytest

from tests.conftest import skip_or_fail
from tools.other_browsers import ENGINES, MissingProgramError
from tools.server import until
from tools.short_matches import MATCHES

pytestmark = [
    pytest.mark.slow,
    pytest.mark.filterwarnings("ignore:setting remote_server_addr"),  # Selenium's own call.
]


@pytest.fixture(params=ENGINES)
def engine(request, server, tmp_path):
    with ExitStack() as stack:
        try:
            browser = stack.enter_context(ENGINES[request.param](server, tmp_path))
        except MissingProgramError as missing:
            skip_or_fail(str(missing))
        yield browser


def test_both_games_play_with_no_script_error(server, engine):
    """It is one test, so that no second worker starts the same browser."""
    for play in MATCHES.values():
        play(server, engine)
    assert engine.script_errors == []

    # An error would have been noticed, and the pages had no more rights than on a LAN.
    phone = engine.open("ada", "phone", "/")
    assert not phone.driver.execute_script("return isSecureContext")
    phone.driver.execute_script("document.querySelector('button').dataset.send = '{'")
    phone.tap("Continue")
    until(lambda: any("SyntaxError" in error for error in engine.script_errors))
