"""``python -m nx_treessl``."""

import sys

from .cli import main

sys.exit(main())
