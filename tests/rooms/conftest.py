import pytest

from tests.support.rooms import Evening


@pytest.fixture
def evening(tmp_path):
    evening = Evening(tmp_path)
    yield evening
    evening.rooms.close()
