"""Every command of a room. Each is a pure function from the room's state and a moment to a change.

A handle checks who may give which. The host's give more control, but show no more.
"""

from hiddenroles.rooms.commands import devices, in_match, players, presenting, roster, setup

DuringMatch = in_match.Pause | in_match.AddTime | in_match.Uncover | in_match.EndMatch
HostCommand = (
    setup.SwitchGame | setup.ChangeSettings | setup.ChooseDeck | setup.UseBuiltInDeck
    | setup.ShowLobby | setup.Start | setup.StartAtTable | setup.Practise | setup.ChangeRoom
    | setup.Close
    | roster.AddPlayers | roster.AddBot | roster.RenamePlayer | roster.RemovePlayer | roster.SitOut
    | devices.AnswerRequest | devices.AnswerRequests | devices.CloseConsole
    | devices.RevokeHostsPhone
    | presenting.ShowSlides | presenting.TurnScene | presenting.RunScenes | presenting.ShowDebrief
    | presenting.ShowStandings | presenting.StopShowing
    | DuringMatch
)  # fmt: skip
"""The commands that a host can send as JSON."""
OwnCommand = (
    players.Ready | players.Unready | players.Rename | players.Leave | players.SetAway
    | players.PutHintsAway | devices.AskToHost
)  # fmt: skip
"""The commands that a player can send as JSON, beside their moves."""
