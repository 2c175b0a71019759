"""Emerging patterns: small sets of sensor facts that are common in one activity and rare in all others."""
