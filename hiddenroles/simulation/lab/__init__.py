"""The balance lab: small tables that answer a game designer's questions."""
