"""``python -m nx_treessl``."""

from .cli import run

run()
