"""Every chart of the debrief, as a function that returns a Bokeh figure."""
