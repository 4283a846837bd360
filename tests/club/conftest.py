import pytest

from tests.support.club import Club


@pytest.fixture
def club(tmp_path):
    club = Club(tmp_path / "data")
    yield club
    club.rooms.close()
