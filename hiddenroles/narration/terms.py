"""The names of things. Pass each through `_` before showing it."""

from hiddenroles.i18n import N_

GAMES = {"insider": "Zasvěcenec", "rozvrat": "Rozvrat"}

ROLES = {
    "leader": N_("Leader"),
    "insider": N_("Insider"),
    "civilian": N_("Civilian"),
    "traitor": N_("Traitor"),
}

REPLIES = {"yes": N_("Yes"), "no": N_("No"), "dont_know": N_("Don't know")}

PHASES = {
    "lobby": N_("Lobby"),
    "custom_word": N_("The Leader picks a word"),
    "word": N_("Roles and the word"),
    "questions": N_("Questions"),
    "time_up": N_("The sand has run out"),
    "announcement": N_("Announcement"),
    "discussion": N_("Discussion"),
    "hands_vote": N_("Show of hands"),
    "insider_vote": N_("Who is the Insider?"),
    "traitor_vote": N_("Who is the Traitor?"),
    "last_chance_vote": N_("The Traitor's last chance"),
    "tie_break": N_("A tie"),
    "verdict": N_("The verdict"),
    "choosing": N_("Choosing actions"),
    "table": N_("At the table"),
    "finished": N_("The reveal"),
}

# The Czech rules use these very names, so they need no translation.
ACTIONS = {
    "snoop": "Snoop",
    "steal": "Steal",
    "save": "Save",
    "see": "See",
    "sabotage": "Sabotage",
    "rozvrat": "Rozvrat",
}

ENDINGS = {
    "won": N_("Won"),
    "nobody": N_("Everyone loses"),
    "draw": N_("A draw"),
    "capped": N_("The round limit is reached"),
    "unrecorded": N_("The vote was not recorded"),
    "void": N_("The match is void"),
}

BOTS = {
    "random": N_("plays at random"),
    "racer": N_("rushes to attack"),
    "casual": N_("plays a bit of everything"),
    "defender": N_("plays it safe"),
    "strategist": N_("is hard to beat"),
}

CATEGORIES = {
    "animals": N_("Animals"),
    "nature": N_("Nature"),
    "food": N_("Food"),
    "home": N_("Home"),
    "clothes": N_("Clothes"),
    "body": N_("The body"),
    "people": N_("People"),
    "places": N_("Places"),
    "transport": N_("Transport"),
    "leisure": N_("Sport and play"),
    "culture": N_("School and culture"),
    "tools": N_("Tools and technology"),
    "fantasy": N_("Tales and history"),
}

DIFFICULTIES = {"easy": N_("Easy"), "medium": N_("Medium"), "hard": N_("Hard")}
