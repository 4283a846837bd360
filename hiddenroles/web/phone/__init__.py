"""The light pages that phones get."""
