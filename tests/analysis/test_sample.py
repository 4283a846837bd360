from hiddenroles import load
from hiddenroles.store.folder import DATABASE
from tools.sample_data import SAMPLE, renew


def test_the_sample_is_small_simulated_and_mostly_won():
    matches = load(SAMPLE).matches
    assert (SAMPLE / DATABASE).stat().st_size < 1_500_000
    assert matches.simulated.all()
    won = (matches.ending == "won").groupby(matches.game).mean()
    assert min(won["insider"], won["rozvrat"]) > 0.5


def test_the_clubs_members_are_marked_as_simulated():
    club = load(SAMPLE / "club")
    assert club.matches.simulated.all()
    assert club.seats.person.dropna().str.startswith("Sim ").all()


def test_the_documented_command_makes_the_same_sample_again(tmp_path):
    renew(tmp_path)
    for part in ".", "club":
        fresh, kept = load(tmp_path / part), load(SAMPLE / part)
        for table in ("seats", "insider", "votes", "actions"):
            same = getattr(fresh, table).equals(getattr(kept, table))
            assert same, "The bots or the rules have changed: run python -m tools.sample_data"
