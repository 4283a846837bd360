"""The search for the champion's strategies. `docs/champion.md` explains it."""
