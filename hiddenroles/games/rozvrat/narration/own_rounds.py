"""A player's own rounds, as a list for their phone.

Each round's end redraws it for every player. In a template, that was most of the slowest tap.
"""

from collections.abc import Iterable
from functools import lru_cache

from markupsafe import Markup

from hiddenroles.games.rozvrat.narration.sentences import choice_in_words, result_in_words
from hiddenroles.games.rozvrat.rules.messages import Choice, Learned
from hiddenroles.games.rozvrat.rules.state import RozvratState
from hiddenroles.i18n import Translator


def own_rounds(view: RozvratState, numbers: Iterable[int], _: Translator) -> Markup:
    names, lines = tuple(view.names), []
    for number in numbers:
        play, learned = view.plays.get(number), view.learned.get(number)
        if play or learned:
            line = _choice(play, names, _) if play else ""
            if learned:
                fell = play is not None and (play.target, number) in view.eliminated.items()
                line += _result(learned, play, fell, _)
            lines.append(f'<li><span class="muted">{number}.</span> {line}</li>')
    if not lines:
        lines = [Markup("<li>{}</li>").format(_("Your choices, dice and answers will be here."))]
    return Markup(f"<ul>{''.join(lines)}</ul>")


@lru_cache(maxsize=4096)
def _choice(play: Choice, names: tuple[str, ...], _: Translator) -> str:
    return str(Markup.escape(choice_in_words(play, names, _)))


@lru_cache(maxsize=4096)
def _result(learned: Learned, play: Choice | None, fell: bool, _: Translator) -> str:
    html = Markup(" <br><b>{}</b>").format(result_in_words(learned, _))
    if play and learned.dice:
        attack = _("the target falls") if fell else _("not enough")
        html += " · " + (_("a 5 or a 6 counts") if play.risky else attack)
    return str(html)
