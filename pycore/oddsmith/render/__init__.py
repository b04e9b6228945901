"""A Report as text, JSON, CSV, HTML and SVG. The one place that formats numbers and escapes text."""
