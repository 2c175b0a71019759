"""The commands' options and help, a module for each task.

Each has an `app`. All are loaded for every command, so they import what is slow, such as the modules of `cli/` that do
the work, only as a command runs.
"""
