"""Rozvrat's bots."""

from hiddenroles.games.rozvrat import GAME
from hiddenroles.games.rozvrat.bots.champion import Champion, champion_without
from hiddenroles.games.rozvrat.bots.playing import play_out
from hiddenroles.games.rozvrat.bots.simple import Casual, Defender, Racer, Strategist
from hiddenroles.games.rozvrat.rules import ACTIONS
from hiddenroles.kit import N_, GameBots, RandomBot

ROUND_CAP = 200

BOTS = GameBots(
    built_in=(RandomBot, Racer, Casual, Defender, Strategist, Champion),
    demo_lineup=("casual", "racer", "defender", "casual"),
    demo_settings=GAME.presets["party"].settings,
    simulation_settings={"round_cap": ROUND_CAP},
    levels={N_("Easy bot"): "casual", N_("Normal bot"): "racer", N_("Hard bot"): "champion"},
    strongest="champion",
    without={action: champion_without(action) for action in ACTIONS},
    typical="casual",
    play_out=play_out,
)
