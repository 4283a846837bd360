from hiddenroles.kit.narration import Narrator

from .rules import CardShown


class HighCardNarrator(Narrator):
    def pitch(self, settings, _):
        return _("Hold or fold. The highest held card wins.")

    def heading(self, view, _):
        return _("Hold or fold")

    def own_event(self, event, names, _):
        if isinstance(event, CardShown):
            return _("{name} draws {card}.", name=names[event.seat], card=event.card)
        return f"{names[event.seat]}: {_('Hold') if event.holds else _('Fold')}"


NARRATOR = HighCardNarrator()
