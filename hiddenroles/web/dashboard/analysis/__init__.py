"""The analysis dashboard. Nothing is imported here, so that its worker gets by without Panel."""
