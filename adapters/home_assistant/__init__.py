"""Home Assistant: its websocket API, and the meaning of its states."""
