"""What the lab measures and offers for Zasvěcenec."""

from hiddenroles.games.insider.rules.settings import Settings
from hiddenroles.games.insider.rules.state import InsiderState
from hiddenroles.kit import GameLab, Translator


def _footnote(_: Translator) -> str:
    return _(
        "Whatever is set, the bots easy, normal and hard draw the word, type their questions and "
        "vote on phones. They cannot read faces, so people will play otherwise."
    )


LAB = GameLab[InsiderState, Settings](
    endings=("nobody",),
    footnote=_footnote,
    compared_bots=("easy", "normal", "hard"),
    usual_ranges={
        "question_seconds": range(60, 421, 60),
        "discussion_seconds": range(10, 61, 10),
    },
)
