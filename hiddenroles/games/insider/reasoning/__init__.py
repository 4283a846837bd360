"""What follows from typed questions and the table of words: for the bots, and for the debrief."""
