"""The settings pages, and the guided set-up that leads through some of them. The config file stays the truth."""
