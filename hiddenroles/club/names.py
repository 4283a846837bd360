"""The names of groups and members: their limits, and whom a typed one means."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from hiddenroles.engine.refusal import Refusal
from hiddenroles.engine.text import identity, plain
from hiddenroles.i18n.alphabet import alphabetical
from hiddenroles.store.club import Group, Person

MAX_NAME_LENGTH = 40
MAX_GROUP_NAME_LENGTH = 60
MAX_GROUPS = 1_000
MAX_MEMBERS = 5_000
"""The most members of one group."""
LISTED_NAMES = 30
Named = TypeVar("Named", Group, Person)


def called(text: str, among: Iterable[Named]) -> list[Named]:
    """The groups or people of this name in any letter case, or else with any accents."""
    wanted = plain(text)
    alike = [each for each in among if plain(each.name) == wanted]
    return [each for each in alike if identity(each.name) == identity(text)] or alike


def group_named(text: str, groups: Sequence[Group]) -> Group:
    found = called(text, groups)
    if len(found) == 1:
        return found[0]
    if not groups:
        raise Refusal("unknown_group", "There is no group “{name}”, nor any other.", name=text[:60])
    raise Refusal(
        "unknown_group",
        "“{name}” is not the name of one group. Choose from: {valid}.",
        name=text[:60],
        valid=listed(group.name for group in found or groups),
    )


def listed(names: Iterable[str]) -> str:
    """Names in alphabetical order, cut short, as one text for a message."""
    ordered = sorted(names, key=alphabetical)
    return ", ".join(ordered[:LISTED_NAMES]) + ", …" * (len(ordered) > LISTED_NAMES)


def member_has(name: str) -> Refusal:
    return Refusal("name_taken", "“{name}”: another person has that name. Pick another.", name=name)


def people_have_changed() -> Refusal:
    return Refusal("stale", "Nothing was changed: the people have changed meanwhile. Try again.")


def too_many_members() -> Refusal:
    return Refusal("too_many", "A group can have {limit} members at most.", limit=MAX_MEMBERS)
