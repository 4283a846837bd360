"""The table `votes`: `archive.table("votes", game="werewolf")`."""

from collections.abc import Iterator

from hiddenroles.kit import Excerpt, GameTables, Row, Table

from . import messages as m
from .settings import Role
from .state import Town


class VoteRow(Row):
    match_id: str
    round: int
    voter: str
    voter_role: Role
    target: str | None
    target_role: Role | None


def votes(match: Excerpt[Town]) -> Iterator[VoteRow]:
    """Every vote that was cast. One for a player who then left is followed by another."""
    roles, day = match.state.roles, 0
    for event in match.events:
        if isinstance(event, m.PhaseBegan):
            day = event.round
        elif isinstance(event, m.Voted):
            yield VoteRow(
                match_id=match.header.match_id,
                round=day,
                voter=match.names[event.seat],
                voter_role=roles[event.seat],
                target=match.name_of(event.target),
                target_role=None if event.target is None else roles[event.target],
            )


TABLES = GameTables(own=(Table("votes", VoteRow, votes),))
