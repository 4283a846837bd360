import pytest

from tests.support.club import Club


@pytest.fixture
def club(tmp_path):
    club = Club(tmp_path / "data")
    yield club
    if club.rooms.storage.held.lock.is_locked:
        club.rooms.close()
