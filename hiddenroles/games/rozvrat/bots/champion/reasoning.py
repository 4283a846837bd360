"""How a strategy of the champion's family keeps notes and chooses a move.

The search compiles `note` and `decide` with Numba, and hands them NumPy records for the objects.
So they use only numbers, attributes and plain loops.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from hiddenroles.games.rozvrat.bots.champion.style import Style
from hiddenroles.games.rozvrat.rules import Settings
from hiddenroles.games.rozvrat.rules.actions import NOBODY, PLAIN, SABOTAGE, WON, Effect, Effects

SNOOP, STEAL, SAVE, SEE_MINE, SEE_THEIRS, BLOCK_SAVE, BLOCK_SNOOP, BLOCK_ROZVRAT, ATTACK = range(9)
"""Its moves. The first three have their actions' numbers."""
DUEL, THREE, CROWD, FEUD = range(4)
PRIOR_WEIGHT = 4.0
"""How many checked ST it takes to outweigh the first guess that a rival never guards."""
FADING = 0.5
"""What is left of the older evidence on a rival's guard after each See."""


@dataclass(slots=True)
class Dossier:
    """What a seat has learned of one rival."""

    mine: float = 0.0
    """The rival's ST that it holds, if no Snoop was stopped and none was stolen back."""
    unconfirmed: float = 0.0
    """The part of `mine` that it has gathered since the last See."""
    stoppable: float = 0.0
    """The part of `unconfirmed` that a Save could have stopped."""
    misses: float = 0.0
    """Its attacks that have failed since the last See."""
    guard: float = 0.0
    """The share of its Snoops that it supposes to be lost on this rival."""
    evidence: float = PRIOR_WEIGHT
    """How many checked ST `guard` rests on."""
    steals: bool = False
    """Whether more was missing, at the last check, than Save can explain."""
    more_dice: float = 0.0
    """The dice beyond the first that an attack is known to take."""
    unguarded_until: float = 0.0
    """The last round in which the rival's Save is blocked."""
    theirs: float = 0.0
    """The seat's ST that the rival held at the last See, with the leaks and Steals since."""
    pace: float = 0.0
    """What the rival gained in an open round, between the last two Sees."""
    seen_at: float = 0.0
    """The seat's `open_rounds` at the last See."""


@dataclass(slots=True)
class Memory:
    """What a seat remembers of its own play."""

    target: int = NOBODY
    open_rounds: float = 0.0
    """The rounds in which it did not Save."""
    just_saved: bool = False


def style_for(
    strategy: Sequence[Style], dossiers: Sequence[Dossier], rivals: Sequence[int]
) -> Style:
    if len(rivals) > 1:
        return strategy[THREE if len(rivals) == 2 else CROWD]
    return strategy[FEUD if dossiers[rivals[0]].guard > strategy[DUEL].tolerance else DUEL]


def note(
    memory: Memory,
    rival: Dossier,
    settings: Settings,
    table: Effects,
    effect: Effect,
    round_number: int,
    move: int,
    target: int,
    shown: int,
    dice: int,
) -> None:
    """Take in a move that was not known to be blocked, and the `effect` that it should have had.

    `shown` is a See's answer, or else the lowest of the `dice` that the move rolled. An attack
    counts as failed, since a fallen rival's dossier is never read again.
    """
    memory.just_saved = move == SAVE
    if move == SAVE:
        return
    memory.open_rounds += 1.0
    if effect.gains:
        rival.mine += effect.gains
        rival.unconfirmed += effect.gains
        if round_number > rival.unguarded_until:
            guard = table[SAVE][PLAIN].guards
            rival.stoppable += guard if guard < effect.gains else effect.gains
    if effect.takes:
        rival.theirs -= effect.takes
    if move == SNOOP:
        memory.target = target
    elif move == SEE_MINE:
        learn_guard(rival, rival.stoppable, rival.mine - shown)
        rival.mine = shown
        rival.unconfirmed = rival.stoppable = rival.misses = 0.0
    elif move == SEE_THEIRS:
        rival.pace = min(1.0, max(0.0, shown - rival.theirs) / (memory.open_rounds - rival.seen_at))
        rival.theirs, rival.seen_at = shown, memory.open_rounds
    elif move == BLOCK_SAVE:
        memory.target = target
        rival.unguarded_until = round_number + effect.blocks
    elif move == ATTACK:
        rival.misses += 1
        rival.more_dice = min(dice, settings.max_dice - 1)
        # The roll failed, so it holds less than would have made that roll enough.
        most = max(0, settings.secrets_for(21 - shown) - 1)
        if most < rival.mine:
            stopped = min(rival.stoppable, rival.mine - most)
            learn_guard(rival, stopped, rival.mine - most)
            rival.mine, rival.stoppable = most, rival.stoppable - stopped


def learn_guard(rival: Dossier, checked: float, missing: float) -> None:
    rival.steals = missing > checked
    checked = max(checked, missing)
    if checked:
        before = FADING * rival.evidence
        rival.evidence = before + checked
        rival.guard = (before * rival.guard + max(0.0, missing)) / rival.evidence


def decide(
    style: Style,
    memory: Memory,
    dossiers: Sequence[Dossier],
    rivals: Sequence[int],
    settings: Settings,
    table: Effects,
    round_number: int,
    quiet_rounds: int,
    rng: Random,
) -> tuple[int, int, bool]:
    """A move, its target, and whether it is risky."""
    saving = style.keep_saving if memory.just_saved else style.start_saving
    if 0.0 < quiet_rounds - style.delay <= style.patience:
        saving = max(saving, style.waiting)
    if rng.random() < saving:
        return SAVE, NOBODY, False

    # Who is ripest for an attack, and who is the worst threat, both in ST.
    prey = foe = NOBODY
    ripest = best = worst = -1e9
    caution = style.caution / settings.faces_per_secret
    truce, blame = 0.0, style.tolerance
    for seat in rivals:
        if dossiers[seat].guard > style.tolerance:
            truce, blame = style.truce, max(blame, style.lenience * dossiers[seat].guard)
    for seat in rivals:
        rival = dossiers[seat]
        unseen = memory.open_rounds - rival.seen_at
        threat = rival.theirs + (style.suspicion + style.trend * rival.pace) * unseen
        ripeness = rival.mine - rival.guard * rival.stoppable - caution * rival.more_dice
        ripeness += style.punish if rival.guard > blame else -truce
        tie = rng.random() * 0.01  # Or everyone would go for the lowest seat.
        appeal = ripeness + style.revenge * threat + tie
        if appeal > best:
            prey, ripest, best = seat, ripeness, appeal
        if threat + tie > worst:
            foe, worst = seat, threat + tie
    faces = settings.base_faces + settings.faces_per_secret * ripest
    danger = settings.base_faces + settings.faces_per_secret * worst

    ready = style.ready - style.panic * (danger if danger < 20 else 20) - style.haste * quiet_rounds
    urge = 0.5 + (faces - ready) / style.spread
    if urge > 0.0:
        # It checks on everyone, or it would put out an honest rival and leave one who guards.
        for seat in rivals:
            rival = dossiers[seat]
            if rival.unconfirmed + style.doubt * rival.misses >= style.check_first:
                return SEE_MINE, seat, False
        if rng.random() < urge:
            return ATTACK, prey, False

    if danger >= style.alarm:
        if rng.random() < style.steal:
            return STEAL, foe, False
        if rng.random() < style.block_rozvrat:
            return BLOCK_ROZVRAT, foe, risk_blocks_longer(settings, table)
        if rng.random() < style.block_snoop:
            return BLOCK_SNOOP, foe, risk_blocks_longer(settings, table)
    if rng.random() < style.watch:
        return SEE_THEIRS, rivals[int(rng.random() * len(rivals))], False

    target = memory.target
    full = (style.enough - settings.base_faces) / settings.faces_per_secret
    if target == NOBODY or dossiers[target].mine >= full or rng.random() < style.wander:
        target = pick_target(style, dossiers, rivals, full, blame, rng)
    rival = dossiers[target]
    check = style.check + style.check_spread * (rng.random() - 0.5)
    if rival.unconfirmed and rival.unconfirmed >= check:
        return SEE_MINE, target, False
    if rival.mine >= full and rng.random() < style.rest:
        return SAVE, NOBODY, False
    snoop = table[SNOOP]
    plain, gain = snoop[PLAIN].gains * 1.0, snoop[WON].gains * 1.0
    # Against Steal, any round but a plain Snoop loses ground.
    if rival.guard and not rival.steals and round_number > rival.unguarded_until:
        if rng.random() < style.pry * rival.guard**2:
            return BLOCK_SAVE, target, risk_blocks_longer(settings, table)
        save = table[SAVE][PLAIN].guards
        plain -= rival.guard * min(plain, save)
        gain -= rival.guard * min(gain, save)
    return SNOOP, target, gain * (7 - settings.risky_needs) / 6 + style.daring > plain


def pick_target(
    style: Style,
    dossiers: Sequence[Dossier],
    rivals: Sequence[int],
    full: float,
    blame: float,
    rng: Random,
) -> int:
    """Whom to gather on: someone of whom it does not hold `full` ST yet, if there is anyone."""
    target, best = NOBODY, -1e9
    for seat in rivals:
        rival = dossiers[seat]
        appeal = (
            style.greed * rival.mine
            + style.grudge * rival.theirs
            + (style.spite if rival.guard > blame else 0.0)
            - style.shyness * rival.more_dice
            - (1000.0 if rival.mine >= full else 0.0)
            + rng.random()
        )
        if appeal > best:
            target, best = seat, appeal
    return target


def risk_blocks_longer(settings: Settings, table: Effects) -> bool:
    """Whether a risky Sabotage blocks for more rounds on average than a plain one."""
    sabotage = table[SABOTAGE]
    return sabotage[WON].blocks * (7 - settings.risky_needs) > 6 * sabotage[PLAIN].blocks
