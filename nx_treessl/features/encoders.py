"""Moved to `matrices`."""

from .matrices import WIDE as WIDE
