"""Ended matches as pandas frames. Nothing is imported here, so that `intervals` stays cheap."""
