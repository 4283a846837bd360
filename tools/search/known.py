"""Strategies of the family that are written out: the first guesses, and the first rivals."""

from msgspec.structs import replace

from hiddenroles.games.rozvrat.bots.champion.style import Strategy, Style

RACER = Style(
    delay=0, patience=0.2, waiting=0, start_saving=0, keep_saving=0,
    suspicion=0.3, trend=0.5, watch=0, alarm=8, steal=0, block_rozvrat=0, block_snoop=0,
    ready=7.5, spread=0.3, caution=2.6, panic=0, haste=0.002, revenge=0, punish=0,
    truce=0, check_first=40,
    doubt=0, check=40, check_spread=0, enough=26, rest=0,
    wander=0, greed=0, grudge=0, spite=0, shyness=0, pry=0, daring=0,
)  # fmt: skip
"""Close to the bot of that name."""
_WAITER = replace(RACER, patience=35, waiting=1, ready=12.5, caution=1.3, check_first=20)
CLASSICS = [
    Strategy(RACER, RACER, RACER),
    Strategy(replace(_WAITER, patience=17), _WAITER, _WAITER),
    Strategy(replace(_WAITER, patience=17), *[replace(_WAITER, patience=150)] * 2),
]
"""The first rivals: a racer, one that waits as the strategist does, and one that waits on."""

_SPREADER = replace(
    RACER, wander=1, greed=-1, enough=20, check=30, check_spread=10, check_first=3, spite=15,
    pry=1, suspicion=0, ready=11.5, spread=6, caution=1, punish=1, truce=15,
)  # fmt: skip
FIRST_GUESS = Strategy(
    replace(_SPREADER, check=20, check_first=8, ready=8.5, spread=3, caution=2, punish=0, pry=0),
    replace(_SPREADER, check_first=4, ready=10, spread=4, caution=0.6),
    _SPREADER,
)
"""Gathers on everyone evenly, checks its count, and goes for whoever guards.

A search that starts from the racer drifts into matches of endless Steals instead.
"""
FIRST_STRIKER = Strategy(*[replace(RACER, ready=5.5, spread=7)] * 3)
"""The first guess under First strike: a racer whose moment cannot be foreseen."""

_HIDER = replace(_SPREADER, check=40, check_first=40, ready=32, spread=1, pry=0, truce=0)
_THIEF = replace(_HIDER, alarm=-2, steal=1, suspicion=0.8, ready=13, caution=3, check_first=1.5)
FEINTS = [
    FIRST_GUESS._replace(crowd=replace(_HIDER, delay=delay, patience=15, waiting=1))
    for delay in (25, 38)
]
"""Rivals that look harmless, and then Save for a while."""
HEDGEHOGS = [
    Strategy(_THIEF, three, replace(_HIDER, delay=delay, patience=400, waiting=1))
    for delay, three in [
        (33, _HIDER),
        (24, replace(_THIEF, suspicion=1.5, ready=32)),
        (60, _HIDER),
        (14, replace(_HIDER, patience=80, waiting=1)),
    ]
]
"""Rivals that gather a little, guard until the duel, and then steal."""

_CASUAL = replace(
    RACER, start_saving=0.15, keep_saving=0.15, watch=0.06, alarm=-2, steal=0.12,
    block_rozvrat=0.04, block_snoop=0.04, ready=16, spread=20, caution=0, wander=0.15, check=10,
)  # fmt: skip
_DEFENDER = replace(
    RACER, start_saving=0.3, keep_saving=0.3, watch=0.2, suspicion=0, trend=0, alarm=5, steal=0.5,
    ready=15.5, caution=0,
)  # fmt: skip
PLAIN_PLAYERS = [Strategy(*[_CASUAL] * 3), Strategy(*[_DEFENDER] * 3), CLASSICS[1]]
"""Roughly the casual, the defender and the strategist. A champion should be hard for them."""


def waiting_first(player: Strategy, rounds: int) -> Strategy:
    """The same, but that it Saves for so many rounds of each stage before the duel."""
    wait = {"delay": 0, "patience": rounds, "waiting": 1}
    return Strategy(player.duel, *(replace(style, **wait) for style in player[1:]))
