"""The search for the champion's strategies. `docs/analysis/champion.md` explains it."""
