"""Strategies of the family that are written out: the first guesses, and the first rivals."""

from msgspec.structs import replace

from hiddenroles.games.rozvrat.bots.champion.style import Strategy, Style


def _staged(duel: Style, three: Style, crowd: Style) -> Strategy:
    return Strategy(duel, three, crowd, feud=duel)


RACER = Style(
    delay=0, patience=0.2, waiting=0, start_saving=0, keep_saving=0,
    suspicion=0.3, trend=0.5, watch=0, alarm=8, steal=0, block_rozvrat=0, block_snoop=0,
    ready=7.5, spread=0.3, caution=2.6, panic=0, haste=0.002, revenge=0,
    tolerance=0, lenience=0.9, punish=0, truce=0, check_first=40, doubt=0,
    check=40, check_spread=0, enough=26, rest=0,
    wander=0, greed=0, grudge=0, spite=0, shyness=0, pry=0, daring=0,
)  # fmt: skip
"""Close to the bot of that name."""
_WAITER = replace(RACER, patience=35, waiting=1, ready=12.5, caution=1.3, check_first=20)
CLASSICS = [
    _staged(RACER, RACER, RACER),
    _staged(replace(_WAITER, patience=17), _WAITER, _WAITER),
    _staged(replace(_WAITER, patience=17), *[replace(_WAITER, patience=150)] * 2),
]
"""A racer, one that waits as the strategist does, and one that waits on."""

_SPREADER = replace(
    RACER, wander=1, greed=-1, enough=20, check=30, check_spread=10, check_first=3, spite=15,
    pry=1, suspicion=0, ready=11.5, spread=6, caution=1, punish=1, truce=15,
)  # fmt: skip
_DUELLIST = replace(_SPREADER, check=12, check_spread=6, spread=3, punish=0, pry=0, doubt=6)
FIRST_GUESS = Strategy(
    duel=replace(_DUELLIST, ready=9, caution=1.5, check_first=25, tolerance=0.2),
    three=replace(_SPREADER, check=17, check_first=8, doubt=4, ready=10.5, spread=2, punish=-1),
    crowd=replace(_SPREADER, check=14, check_first=6, doubt=2, spread=3.5, caution=2.5, punish=-1),
    feud=replace(
        _DUELLIST, suspicion=0.45, alarm=0, steal=0.95, ready=10, caution=2, check_first=3
    ),
)
"""Gathers on everyone evenly, checks its count, goes for whoever guards, and steals from a thief.

A search that starts from the racer drifts into matches of endless Steals instead.
"""
FIRST_STRIKER = _staged(*[replace(RACER, ready=5.5, spread=7)] * 3)
"""The first guess under First strike: a racer whose moment cannot be foreseen."""

_HIDER = replace(_SPREADER, check=40, check_first=40, ready=32, spread=1, pry=0, truce=0)
_THIEF = replace(_HIDER, alarm=-2, steal=1, suspicion=0.8, ready=13, caution=3, check_first=1.5)
_DRAINER = replace(_THIEF, suspicion=0.65, ready=30, caution=7, check=12, tolerance=0.2)
_AMBUSHER = replace(RACER, ready=3, caution=3, suspicion=1.4, alarm=4, steal=0.3, revenge=0.9)
_KILLER = replace(RACER, ready=14.5, caution=-0.8, suspicion=0, wander=1, greed=0.7, shyness=7)
_SITTER = replace(_HIDER, patience=400, waiting=1)
_FRAMER = replace(_SITTER, delay=35, alarm=-2, block_snoop=1)
_STEALING = replace(_THIEF, suspicion=0.9, ready=26, spread=20, haste=0.5)
KNOWN_RIVALS = [
    *CLASSICS[::2],
    FIRST_GUESS._replace(crowd=replace(_SITTER, delay=38, patience=15)),  # Saves after the checks.
    _staged(_THIEF, _HIDER, replace(_SITTER, delay=33)),
    *(
        Strategy(_DRAINER, three, crowd, feud=_AMBUSHER)
        for three, crowd in [
            (_SPREADER, _HIDER),  # Honest until the duel.
            (_KILLER, _SITTER),  # Lets failed attacks pile up Disadvantage.
            (_STEALING, _FRAMER),  # Blocks Snoops, so that the others seem to guard.
            (_STEALING, replace(_FRAMER, start_saving=0.65)),
            (_STEALING, _KILLER),  # Puts two out while they are still gathering.
            (_KILLER, _KILLER),
        ]
    ),
]
"""The first pool, and the starts for best responses. A search seldom finds its own way to them.

Most steal in the duel until they are stolen from, and then race.
"""

_CASUAL = replace(
    RACER, start_saving=0.15, keep_saving=0.15, watch=0.06, alarm=-2, steal=0.12,
    block_rozvrat=0.04, block_snoop=0.04, ready=16, spread=20, caution=0, wander=0.15, check=10,
)  # fmt: skip
_DEFENDER = replace(
    RACER, start_saving=0.3, keep_saving=0.3, watch=0.2, suspicion=0, trend=0, alarm=5, steal=0.5,
    ready=15.5, caution=0,
)  # fmt: skip
PLAIN_PLAYERS = [_staged(*[_CASUAL] * 3), _staged(*[_DEFENDER] * 3), CLASSICS[1]]
"""Roughly the casual, the defender and the strategist. A champion should be hard for them."""


def waiting_first(player: Strategy, rounds: int) -> Strategy:
    """The same, but that it Saves for so many rounds of each stage before the duel."""
    wait = {"delay": 0, "patience": rounds, "waiting": 1}
    return player._replace(three=replace(player.three, **wait), crowd=replace(player.crowd, **wait))
