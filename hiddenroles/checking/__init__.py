"""`check_game`, which holds any game to the promises of the kit."""
