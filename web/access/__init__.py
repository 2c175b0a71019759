"""Who may see the page, and which requests it believes."""
