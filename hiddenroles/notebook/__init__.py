"""Hosting from Python: a server in a child process, and the rooms that cells hold."""
