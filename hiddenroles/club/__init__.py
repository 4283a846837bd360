"""The club: who is who across evenings, and how they rate."""
