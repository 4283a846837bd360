"""Every command of a room. Each is a pure function from the room's state and a moment to a change.

One that can come as JSON is a class, with that function as its `decide`.
A handle checks who may give which. The host's give more control, but show no more.
"""

from hiddenroles.rooms.commands import devices, in_match, players, presenting, setup

DuringMatch = in_match.Pause | in_match.AddTime | in_match.Uncover | in_match.EndMatch
HostCommand = (
    setup.SwitchGame | setup.ChangeSettings | setup.ChooseDeck | setup.UseBuiltInDeck
    | setup.ShowLobby | setup.Start | setup.StartAtTable | in_match.Practise | setup.ChangeRoom
    | setup.Close
    | players.AddPlayers | players.AddBot | players.FillWithBots | players.RenamePlayer
    | players.RemovePlayer | players.SitOut | devices.AnswerRequest | devices.AnswerRequests
    | devices.CloseConsole | devices.RevokeHostsPhone
    | presenting.ShowSlides | presenting.TurnScene | presenting.RunScenes | presenting.ShowDebrief
    | presenting.ShowStandings | presenting.StopShowing
    | DuringMatch
)  # fmt: skip
"""The commands that a host can send as JSON."""
OwnCommand = (
    players.Ready | players.Unready | players.Rename | players.Leave | players.SetAway
    | players.PutHintsAway | devices.AskToHost | in_match.Resume
)  # fmt: skip
"""The commands that a player can send as JSON, beside their moves."""
