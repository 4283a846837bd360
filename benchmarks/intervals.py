"""How often the summaries' 95% intervals hold the truth: python -m benchmarks.intervals"""

from itertools import product

import pandas as pd

from tools.made_up_evenings import coverage

CLUBS = 2000


def main() -> None:
    cases = product((0, 0.05, 0.15, 0.3), (2, 4, 10, 30), (0.5, 0.2))
    found = pd.DataFrame(
        {"correlation": alike, "evenings": evenings, "true rate": rate}
        | coverage(evenings, (3, 15), alike, rate, CLUBS)
        for alike, evenings, rate in cases
    )
    print(found.round(3).to_string(index=False))


if __name__ == "__main__":
    main()
