import pytest

from hiddenroles.engine import messages as m
from hiddenroles.engine.match import hears
from tests.support.matches import SAVE, A, B, C, RozvratPlay


@pytest.mark.parametrize(
    ("audience", "listeners"), [(m.EVERYONE, [None, A, B, C]), ((A, C), [A, C]), (m.REFEREE, [])]
)
def test_a_fact_reaches_its_audience_and_the_referee_alone(audience, listeners):
    match = RozvratPlay().match
    match.adopt([(audience, m.Renamed(B, "Nová"))])
    views = [match.public, *match.seats]
    assert [view.seat for view in views if view.names[B] == "Nová"] == listeners
    assert [view.seat for view in views if hears(view.seat, audience)] == listeners
    assert match.referee.names[B] == "Nová"


def test_the_host_reads_as_the_public_and_the_game_master_as_the_referee():
    play = RozvratPlay()
    play.do(A, SAVE)
    known = [play.match.view(actor).choices for actor in (m.HOST, B, A, m.GAME_MASTER)]
    assert known == [{}, {}, {A: SAVE}, {A: SAVE}]


def test_grants_open_and_close_but_an_uncovering_is_remembered():
    match = RozvratPlay().match
    view = match.seats[A]
    match.adopt([(m.EVERYONE, m.Uncovered()), (m.EVERYONE, m.ConsoleOpened())])
    assert (view.uncovered, view.console) == (True, True)
    match.adopt([(m.EVERYONE, m.Covered()), (m.EVERYONE, m.ConsoleClosed())])
    assert (view.uncovered, view.console, view.ever_uncovered) == (False, False, True)
