"""Geometry for the pictures. The templates turn it into HTML and SVG."""
