"""The one set of colour, type and spacing tokens, for pages and charts alike."""

from collections.abc import Mapping

COLOURS = {
    "night": "#11131a",
    "surface": "#1c202b",
    "raised": "#2a3040",
    "line": "#4a536b",
    "text": "#f3f1ea",
    "muted": "#b3b9c9",
    "accent": "#c9b8ff",
    "good": "#7fdca4",
    "danger": "#ff9485",
}


# One for each of `MAX_PLAYERS`. The first two rows are from Paul Tol's colour-blind-safe schemes.
# Each later colour is the one farthest from all before it in OKLab that reads well on "night".
# So many are not distinct for everyone, so a colour never stands without its player's name.
PLAYER_COLOURS = (
    "#77aadd", "#ee8866", "#eedd88", "#44bb99", "#ffaabb", "#99ddff",
    "#aaaa00", "#dddddd", "#cc6677", "#bbcc33", "#aa4499", "#33bbee",
    "#dd77ee", "#00ffbb", "#009911", "#5577ee", "#558888", "#aa7711",
    "#bbbb99", "#bbff66", "#ffaa00", "#9977bb", "#ccaaff", "#ff66aa",
)  # fmt: skip

FONT = 'system-ui, -apple-system, "Segoe UI", Roboto, sans-serif'
DISPLAY_FONT = '"Iowan Old Style", Palatino, Georgia, "Noto Serif", serif'
SIZES = {"s1": ".25rem", "s2": ".5rem", "s3": "1rem", "s4": "1.5rem", "radius": ".75rem"}


def css_variables(by_game: Mapping[str, Mapping[str, str]], root: str = ":root") -> str:
    """Every token as a CSS variable. `data-game` picks a game's colours, and `.pN` a player's."""

    def rule(selector: str, tokens: Mapping[str, str]) -> str:
        return selector + "{" + "".join(f"--{name}:{tokens[name]};" for name in tokens) + "}"

    return "".join(
        [
            rule(root, COLOURS | SIZES | {"font": FONT, "display": DISPLAY_FONT}),
            *(rule(f"[data-game={game}]", colours) for game, colours in by_game.items()),
            *(rule(f".p{n}", {"player": colour}) for n, colour in enumerate(PLAYER_COLOURS)),
        ]
    )
