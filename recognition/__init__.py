"""Who is doing what."""
