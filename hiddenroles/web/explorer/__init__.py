"""The Explorer of ended matches. Nothing is imported here, so that its worker needs no Panel."""
