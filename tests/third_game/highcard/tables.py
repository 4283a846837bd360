from hiddenroles.kit.tables import GameTables, Row, Table


class CardRow(Row):
    match_id: str
    player: str
    card: int
    held: bool | None


def cards(match):
    for seat, card in match.state.cards.items():
        yield CardRow(match.header.match_id, match.names[seat], card, match.state.holds.get(seat))


TABLES = GameTables(own=(Table("cards", CardRow, cards, ("card_shown", "stayed")),))
