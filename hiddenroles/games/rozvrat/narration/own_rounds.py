"""The rounds that a player knows of, as a list for their phone.

Each round's end redraws it for every player. In a template, that was most of the slowest tap.
"""

from collections.abc import Container, Iterable
from functools import lru_cache

from markupsafe import Markup

from hiddenroles.games.rozvrat.narration import sentences as say
from hiddenroles.games.rozvrat.rules import RozvratState
from hiddenroles.games.rozvrat.rules.actions import WON, risk
from hiddenroles.games.rozvrat.rules.messages import Choice, Learned
from hiddenroles.kit import N_, Translator


def own_rounds(view: RozvratState, numbers: Iterable[int], _: Translator) -> Markup:
    names, lines = tuple(view.names), []
    for number in numbers:
        play, learned = view.plays.get(number), view.learned.get(number)
        if play or learned:
            default = say.default_in_words(view, number, view.seat, _)
            line = _choice(play, default, names, _) if play else ""
            if learned:
                dice = learned.dice
                verdict = _verdict(view, number, play, min(dice)) if play and dice else None
                line += _result(learned, verdict, _)
            lines.append(f'<li><span class="muted">{number}.</span> {line}</li>')
    if not lines:
        lines = [Markup("<li>{}</li>").format(_("Your choices, dice and answers will be here."))]
    return Markup(f"<ul>{''.join(lines)}</ul>")


def resolved_rounds(view: RozvratState, numbers: Container[int], _: Translator) -> Markup:
    """Everyone's actions in those rounds, for a ghost."""
    line = Markup('<li><span class="muted">{}.</span> {}</li>')
    lines = (
        line.format(resolved.round, say.step_in_words(step, view.names, _, resolved.steps))
        for resolved in view.rounds
        if resolved.round in numbers
        for step in resolved.steps
    )
    return Markup("<ul>{}</ul>").format(Markup().join(lines))


@lru_cache(maxsize=4096)
def _choice(play: Choice, default: str | None, names: tuple[str, ...], _: Translator) -> str:
    return str(Markup.escape(default or say.choice_in_words(play, names, _)))


@lru_cache(maxsize=4096)
def _result(learned: Learned, verdict: str | None, _: Translator) -> str:
    html = Markup(" <br><b>{}</b>").format(say.result_in_words(learned, _))
    return str(html + f" · {_(verdict)}" if verdict else html)


def _verdict(view: RozvratState, number: int, play: Choice, die: int) -> str:
    """What a roll came to. The number needed is secret, so a fall may be another's work."""
    if play.risky:
        is_won = risk(die, view.settings) == WON
        return N_("the risk pays off") if is_won else N_("the risk does not pay off")
    if coups := view.news.get(number):  # The news names whoever succeeds.
        is_sure = has_fallen = any(coup.attacker == view.seat for coup in coups)
    else:
        has_fallen = (play.target, number) in view.eliminated.items()
        is_sure = die >= view.settings.number_needed(0)
    if not has_fallen:
        return N_("not enough")
    if is_sure:
        return N_("enough, and the target falls")
    return N_("the target is out, by your roll or someone else's")
