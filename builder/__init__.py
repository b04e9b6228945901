"""Builds the static site: the Python runtime, the pages, the offline manifest, and a server to try them on."""
