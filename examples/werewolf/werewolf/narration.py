"""The game in words. `cs.po` has the Czech of each text in `_()` or `N_()`."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from hiddenroles.kit import N_, Event, GameSettings, Highlight, Narrator, Prompt, Translator

from . import messages as m
from .settings import ROLES
from .state import Town

TASKS = {
    "werewolf": N_("At night, point at your victim. By day, pass for a villager."),
    "seer": N_("At night, point at someone. At dawn you learn here if they are a werewolf."),
    "doctor": N_("At night, point at someone. They survive that night's attack."),
    "villager": N_("At night, point at your suspect. It is only a hunch, but it hides the others."),
}
POINTING = {
    "werewolf": N_("{name} attacks: {target}."),
    "seer": N_("{name} inspects: {target}."),
    "doctor": N_("{name} protects: {target}."),
    "villager": N_("{name} suspects: {target}."),
}
DEATHS = {
    "attack": N_("{name} does not wake up."),
    "vote": N_("{name} is voted out."),
    "leaving": N_("{name} leaves the town."),
}


class WerewolfNarrator(Narrator[Town]):
    heading_events = (m.PhaseBegan,)

    def pitch(self, settings: GameSettings, _: Translator) -> str:
        return _("Werewolves kill by night. Find them by day, before they outnumber the town.")

    def heading(self, view: Town, _: Translator) -> str:
        return _phase_in_words(view.phase, view.round, _)

    def prompt(self, view: Town, awaited: Sequence[int], _: Translator) -> Prompt:
        news = self.own_event(view.news, view.names, _) if view.news else ""
        if view.phase == "day":
            return Prompt(_("Talk it over, then vote. Who is a werewolf?"), before=news)
        return Prompt(_("The town sleeps. Everyone secretly picks someone."), before=news)

    def secret(self, view: Town, _: Translator) -> Iterator[str]:
        assert view.role
        yield _(TASKS[view.role])
        if view.seat in view.werewolves and len(view.werewolves) > 1:
            yield _("Werewolves: {names}", names=", ".join(view.names[s] for s in view.werewolves))
        for seat, target in view.choices.items():
            if view.phase == "night" and target is not None:
                yield self.own_event(m.Pointed(seat, view.roles[seat], target), view.names, _)
        seen = {view.names[each.target]: each.is_werewolf for each in view.inspections}
        if guilty := [name for name in seen if seen[name]]:
            yield _("Werewolves: {names}", names=", ".join(guilty))
        if innocent := [name for name in seen if not seen[name]]:
            yield _("Innocent: {names}", names=", ".join(innocent))

    def own_event(self, event: Event, names: Sequence[str], _: Translator) -> str:
        match event:
            case m.RoleDealt(seat, role):
                return f"{names[seat]}: {_(ROLES[role])}"
            case m.PhaseBegan():
                return _phase_in_words(event.phase, event.round, _)
            case m.Pointed(seat, role, target):
                return _(POINTING[role], name=names[seat], target=names[target])
            case m.Inspected(is_werewolf=True):
                return _("{name} is a werewolf.", name=names[event.target])
            case m.Inspected():
                return _("{name} is no werewolf.", name=names[event.target])
            case m.LotDrawn(target):
                return _("The victim is drawn by lot: {name}.", name=names[target])
            case m.Saved():
                return _("{name} survives, thanks to the doctor.", name=names[event.target])
            case m.Voted(seat, int(target)):
                return _("{name} votes against: {target}.", name=names[seat], target=names[target])
            case m.Voted(seat):
                return _("{name} votes to spare everyone.", name=names[seat])
            case m.Died():
                card = _("Their role: {role}.", role=_(ROLES[event.role])) if event.role else ""
                return f"{_(DEATHS[event.cause], name=names[event.seat])} {card}".strip()
            case m.NobodyDied("vote"):
                return _("Nobody is voted out.")
            case m.NobodyDied():
                return _("Everyone survives the night.")
        return ""

    def winning_side(self, state: Town, _: Translator) -> str:
        has_pack = any(seat in state.living for seat in state.werewolves)
        return _("The werewolves win") if has_pack else _("The town wins")

    def own_ending(self, state: Town, _: Translator) -> Iterable[str]:
        if state.news:
            yield self.own_event(state.news, state.names, _)

    def own_summary(self, state: Town, seat: int, _: Translator) -> Iterable[str]:
        yield _("Werewolves: {names}", names=", ".join(state.names[s] for s in state.werewolves))

    def own_highlights(self, state: Town, _: Translator) -> Iterable[Highlight]:
        right = Counter(each.seat for each in state.hunches if each.target in state.werewolves)
        for seat, count in right.most_common(1):
            yield Highlight(_("A good nose"), seat, _("Right hunches: {n}", n=count))
        for save in state.saves[:1]:
            yield Highlight(_("A life saved"), save.doctor, self.own_event(save, state.names, _))
        for seen in [each for each in state.inspections if each.is_werewolf][:1]:
            yield Highlight(_("A sharp eye"), seen.seat, self.own_event(seen, state.names, _))


def _phase_in_words(phase: str, number: int, _: Translator) -> str:
    return _("Night {n}", n=number) if phase == "night" else _("Day {n}", n=number)
