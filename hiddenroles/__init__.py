"""Host hidden-information party games, and learn from them afterwards.

Only the names in `__all__` are public, with those of `charts`, `kit` and the modules of `envs`.
"""

from importlib import import_module
from typing import Any

# Imported on first use, so that `import hiddenroles` does not wait for pandas.
_HOMES = {
    "Archive": "archive",
    "Bot": "kit.bots",
    "Refusal": "engine.refusal",
    "action_worth": "simulation.lab.experiments",
    "best_attack": "games.rozvrat.rules.odds",
    "built_in_bot": "simulation.own_bots",
    "compare_rules": "simulation.lab.experiments",
    "load": "archive",
    "new_match": "simulation.stepping",
    "rozvrat_chance": "games.rozvrat.rules.odds",
    "serve": "notebook.server",
    "show": "notebook.showing",
    "simulate": "simulation.run",
    "snoop_gain": "games.rozvrat.rules.odds",
    "sweep": "simulation.lab.experiments",
    "tournament": "simulation.lab.experiments",
    "word_knowledge": "words.knowledge",
}
__all__ = ["charts", "envs", "kit", *_HOMES]


def __getattr__(name: str) -> Any:
    if name in ("charts", "envs", "kit"):
        return import_module(f"{__name__}.{name}")
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
