"""Every command of a room. Each is a pure function from the room's state and a moment to a change.

A handle checks who may give which. The host's give extra control, and no extra knowledge.
"""

from hiddenroles.rooms.commands import devices, in_match, presenting, roster, setup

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
"""Those that a host can send as JSON."""
