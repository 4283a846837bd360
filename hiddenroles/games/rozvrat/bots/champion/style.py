"""The numbers that tell one strategy of the champion's family from another."""

from typing import Annotated, NamedTuple

from msgspec.structs import replace

from hiddenroles.kit import Struct


class Span(NamedTuple):
    """The values that a search may try. On a `log` scale it tries the small ones more finely."""

    low: float
    high: float
    log: bool = False


Chance = Annotated[float, Span(0, 1)]
Weight = Annotated[float, Span(-1, 1)]


class Style(Struct, frozen=True, gc=False):
    """How to play one stage of a match. "Faces" are the winning faces of the d20, 1 to 20.

    "Quiet rounds" are those since the start or the last elimination.
    """

    # Waiting
    delay: Annotated[float, Span(0, 60)]
    """The quiet rounds that it plays before it waits."""
    patience: Annotated[float, Span(0.2, 400, log=True)]
    """The quiet rounds that it waits."""
    waiting: Chance
    """The chance of a Save while it waits."""
    start_saving: Chance
    keep_saving: Chance
    """The chance of a Save after a Save, so that runs of them have no fixed length."""

    # Fearing
    suspicion: Annotated[float, Span(0, 1.5)]
    """The ST that it supposes a rival to gain on it in each round without Save."""
    trend: Annotated[float, Span(0, 1.5)]
    """How far it expects a rival to keep the pace that a See has shown."""
    watch: Chance
    """The chance of a See of what a rival holds."""
    alarm: Annotated[float, Span(-2, 24)]
    """The faces of its worst threat from which it may do one of the next three."""
    steal: Chance
    block_rozvrat: Chance
    block_snoop: Chance

    # Attacking
    ready: Annotated[float, Span(-4, 32)]
    """The faces with which it attacks in half of the rounds."""
    spread: Annotated[float, Span(0.3, 80, log=True)]
    """The faces between never attacking and always attacking."""
    caution: Annotated[float, Span(-1, 8)]
    """The further faces that it wants for each further die."""
    panic: Weight
    """The faces that it does without for each face of its worst threat."""
    haste: Annotated[float, Span(0.002, 1, log=True)]
    """The faces that it does without for each quiet round."""
    revenge: Weight
    """How much it prefers to attack whoever threatens it."""
    tolerance: Chance
    """A rival is suspect only if more than this share of the Snoops on it has gone missing."""
    lenience: Annotated[float, Span(0, 0.99)]
    """How near to the worst rival's that share must be, since a blocked Snoop is missed too."""
    punish: Annotated[float, Span(-12, 12)]
    """The ST that it does without against a suspect."""
    truce: Annotated[float, Span(0, 24)]
    """The further ST that it wants against the others, while a suspect is still in."""
    check_first: Annotated[float, Span(0.5, 40, log=True)]
    """With this many unconfirmed ST of any rival, it plays See before it attacks anyone."""
    doubt: Annotated[float, Span(0, 20)]
    """How many unconfirmed ST a failed attack counts as."""

    # Gathering
    check: Annotated[float, Span(0.5, 40, log=True)]
    """With this many unconfirmed ST, it plays See before it gathers more."""
    check_spread: Annotated[float, Span(0, 24)]
    """How widely that number varies, so that nobody can Save between two Sees."""
    enough: Annotated[float, Span(2, 26)]
    """The faces from which it gathers on someone else."""
    rest: Chance
    """The chance of a Save, once it has enough on everyone."""
    wander: Chance
    """The chance of picking its target anew, by the next four."""
    greed: Weight
    grudge: Weight
    spite: Annotated[float, Span(-20, 20)]
    """How much it prefers a suspect as its target."""
    shyness: Annotated[float, Span(-2, 8)]
    """How much it avoids a target for each further die."""
    pry: Chance
    """The chance of a Sabotage of Save, on a target that guards all the time."""
    daring: Weight
    """The ST by which it overrates a risky Snoop."""


class Strategy(NamedTuple):
    """A style for each stage of a match."""

    duel: Style
    three: Style
    crowd: Style
    feud: Style
    """The style for a duel with a suspect."""

    def without(self, action: str) -> "Strategy":
        """The same strategy, but that it never plays the action."""
        return Strategy(*(replace(style, **_NEVER[action]) for style in self))


_FAR = 1e9
_NEVER: dict[str, dict[str, float]] = {
    "snoop": {"enough": -_FAR, "rest": 1},
    "steal": {"steal": 0},
    "save": {"waiting": 0, "start_saving": 0, "keep_saving": 0, "rest": 0},
    "see": {"watch": 0, "check": _FAR, "check_first": _FAR, "doubt": 0},
    "sabotage": {"block_rozvrat": 0, "block_snoop": 0, "pry": 0},
    "rozvrat": {"ready": _FAR},
}
