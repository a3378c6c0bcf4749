"""Bytes and text from files, their formats, and the limits on them."""
