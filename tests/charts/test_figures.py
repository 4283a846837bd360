import pytest
from bokeh.embed import json_item
from bokeh.models import HoverTool

from hiddenroles import charts, theme
from hiddenroles.engine.messages import EVERYONE, Renamed
from hiddenroles.engine.refusal import Refusal
from hiddenroles.games.insider.rules.messages import Answer, Guessed, Reveal, Undo
from hiddenroles.games.rozvrat.rules.settings import Settings
from hiddenroles.games.rozvrat.screens import secrets_layout
from hiddenroles.i18n import translator
from hiddenroles.kit.charts.heatmap import Heatmap
from tests.support.debriefs import recorded, simulated
from tests.support.matches import NAMES, A, B, C, D, InsiderPlay, RozvratPlay, attack, snoop

INSIDER_CHARTS = ["answers", "timeline", "votes"]
TYPED_CHARTS = ["suspicion", "words_left"]
EVENING_CHARTS = ["wins_by_player", "wins_by_role"]


def hovered(plot, *columns):
    """The rows behind the marks that have hover details."""
    sources = [tool.renderers[0].data_source.data for tool in plot.select(HoverTool)]
    return [row for data in sources for row in zip(*map(data.get, columns), strict=True)]


@pytest.fixture(scope="module")
def rozvrat():
    play = RozvratPlay(4)
    play.gather(A, B, 2)
    play.leave(D)
    play.round({A: snoop(B)})
    play.round({A: attack(B)}, dice=[17])
    play.round({A: attack(B)}, dice=[19, 18])
    play.round({C: attack(A)}, dice=[20])
    return recorded(play)


@pytest.fixture(scope="module")
def insider():
    play = InsiderPlay(4, voting="phones").to_questions()
    play.do(play.leader, Answer("no", play.insider), seconds=10)
    play.do(play.leader, Answer("yes"), seconds=20)
    play.do(play.leader, Undo())
    play.do(play.leader, Answer("dont_know"), seconds=30)
    play.do(play.leader, Guessed(play.insider), seconds=40)
    play.time_up()
    play.show_hands(True)
    play.do(play.leader, Reveal())
    return recorded(play, "other match")


@pytest.mark.parametrize("name", sorted({*charts.__all__} - {"sweep_curves", *TYPED_CHARTS}))
def test_every_chart_has_a_title_labelled_axes_and_hover_details(name, rozvrat, insider, caplog):
    match = insider if name in INSIDER_CHARTS else rozvrat
    plot = getattr(charts, name)([rozvrat, insider] if name in EVENING_CHARTS else match)
    assert plot.title.text
    assert plot.xaxis[0].axis_label
    assert plot.yaxis[0].axis_label
    assert any(tool.renderers[0].data_source.length for tool in plot.select(HoverTool))
    json_item(plot)
    assert not caplog.records  # Bokeh logs what would fail in a browser.


def test_the_live_matrix_has_holders_across_and_dims_those_who_are_out():
    matrix = Heatmap(secrets_layout("Title", NAMES[:3], (), Settings(), translator("en")))
    models = matrix.figure.references()
    matrix.show([[0, 3, 1], [2, 0, 0], [0, 4, 0]], alive=(A, B))
    cells = {(x, y): (n, a) for x, y, n, a in hovered(matrix.figure, "x", "y", "number", "alpha")}
    assert matrix.figure.xaxis[0].axis_label == "Who holds them"
    assert (cells[A, B], cells[B, A]) == ((3, 1), (2, 1))
    assert (cells[C, B], cells[A, C]) == ((4, 0.5), (1, 0.5))
    assert matrix.figure.references() == models


def test_the_heatmap_shows_the_round_asked_for(rozvrat):
    plot = charts.secrets_heatmap(rozvrat, after_round=1)
    assert [row for row in hovered(plot, "across", "down", "number") if row[2]] == [
        ("Anna", "Bára", 1)
    ]
    with pytest.raises(Refusal, match="from 0 to 6"):
        charts.secrets_heatmap(rozvrat, after_round=7)


def test_a_line_of_secrets_ends_when_its_player_goes_out(rozvrat):
    lines = dict(hovered(charts.secrets_over_time(rozvrat), "name", "totals"))
    assert lines["Anna"] == [0, 1, 2, 2, 2, 2, 2]
    assert (len(lines["Bára"]), len(lines["Dan"])) == (6, 3)


def test_belief_extends_the_truth_by_its_causes(rozvrat):
    bars = hovered(charts.belief_against_truth(rozvrat), "name", "part", "left", "right", "rounds")
    assert bars == [("Anna", "Really held", 0, 2, "–"), ("Anna", "Save", 2, 3, "3")]


def test_actions_are_counted_by_target_and_by_kind(rozvrat):
    assert ("Anna", "Bára", 5) in hovered(charts.targets(rozvrat), "across", "down", "number")
    mix = hovered(charts.action_mix(rozvrat), "name", "action", "times", "share")
    assert ("Anna", "Snoop", 3, "50%") in mix


def test_every_attempt_has_its_true_odds_and_its_lowest_die(rozvrat):
    marks = sorted(hovered(charts.attempts(rozvrat), "round", "chance", "roll"))
    assert marks == [(4, "15%", 17), (5, "2%", 18), (6, "5%", 20)]


def test_eliminations_run_from_the_winner_down_in_each_players_colour(rozvrat):
    assert hovered(charts.eliminations(rozvrat), "name", "fate", "by", "colour") == [
        ("Cyril", "wins", "–", theme.PLAYER_COLOURS[9]),
        ("Anna", "out in round 6", "Cyril", theme.PLAYER_COLOURS[11]),
        ("Bára", "out in round 5", "Anna", theme.PLAYER_COLOURS[10]),
        ("Dan", "leaves in round 3", "–", theme.PLAYER_COLOURS[8]),
    ]


def test_insider_charts_follow_the_phases_answers_and_ballots(insider):
    state = insider.match.referee
    phases = [phase for (phase,) in hovered(charts.timeline(insider), "phase")]
    assert phases[1:4] == ["Questions", "Discussion", "Show of hands"]
    assert hovered(charts.answers(insider), "name", "answer", "time") == [
        (NAMES[state.guesser], "No", "0:10"),
        ("Asker not noted", "Don't know", "0:30"),
    ]
    assert hovered(charts.votes(insider), "name", "choice") == [
        (NAMES[seat], "Hand up") for seat in range(4) if seat != state.guesser
    ]


def test_the_evening_follows_a_renamed_player_and_skips_a_void_match(rozvrat, insider):
    void = InsiderPlay(4)
    void.abort()
    renamed = RozvratPlay(4)
    renamed.match.adopt([(EVERYONE, Renamed(C, "Cyrano"))])
    renamed.abort()
    evening = [rozvrat, recorded(void), recorded(renamed)]
    assert hovered(charts.wins_by_player(evening), "label", "wins", "played")[0] == ("Cyrano", 1, 2)
    assert hovered(charts.wins_by_role([*evening, insider]), "label", "wins", "played") == [
        ("Leader", 1, 1),
        ("Insider", 0, 1),
        ("Civilian", 1, 1),
    ]


def test_bots_and_simulations_are_marked():
    plot = charts.eliminations(simulated("rozvrat", 3, round_cap=1)[0])
    assert plot.title.text.endswith("(simulated)")
    assert [name.endswith("(bot)") for (name,) in hovered(plot, "name")] == [True] * 3


def test_the_other_game_and_a_running_match_are_refused(insider):
    with pytest.raises(Refusal, match="needs a match of Rozvrat"):
        charts.targets(insider)
    with pytest.raises(Refusal, match="once the match has ended"):
        charts.secrets_heatmap(recorded(RozvratPlay()))
