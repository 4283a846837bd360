"""Named sets of house rules. `docs/findings.md` has the evidence for the short game."""

from typing import Any

PRESETS: dict[str, dict[str, Any]] = {
    "book": {},
    "short": {"first_strike": True, "leaks_from": 15},
}
