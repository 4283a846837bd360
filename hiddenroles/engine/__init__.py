"""What every game shares: events with an audience, views that fold them, and refusals."""
