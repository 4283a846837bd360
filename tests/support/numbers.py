"""Rozvrat's seven numbers, away from the book."""

ODD = {
    "starting_secrets": 3, "base_faces": 2, "faces_per_secret": 3, "max_dice": 8,
    "risky_needs": 3, "risky_gain": 5, "save_strength": 4,
}  # fmt: skip
RANGES = {
    "starting_secrets": (0, 19), "base_faces": (1, 20), "faces_per_secret": (1, 5),
    "max_dice": (1, 8), "risky_needs": (2, 6), "risky_gain": (1, 6), "save_strength": (0, 6),
}  # fmt: skip
EDGES = [
    *({name: end} for name, ends in RANGES.items() for end in ends),
    {name: lowest for name, (lowest, _highest) in RANGES.items()},
    {name: highest for name, (_lowest, highest) in RANGES.items()},
]


def any_numbers(rng):
    """Low ones more often, since with high ones every Rozvrat succeeds."""
    drawn = {name: rng.randint(*ends) for name, ends in RANGES.items()}
    for name in "starting_secrets", "base_faces", "faces_per_secret":
        drawn[name] = min(rng.randint(*RANGES[name]) for _ in range(rng.choice([1, 8])))
    return drawn
