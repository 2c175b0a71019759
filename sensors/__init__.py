"""What each sensor is, and how far to believe it."""
