"""One module a command. Each has an `app`, and imports what is slow to load only when it runs."""
