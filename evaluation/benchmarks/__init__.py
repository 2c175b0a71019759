"""One module a topic. Each has `run(data)`, which yields figures."""
