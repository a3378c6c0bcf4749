"""Keep text from running as a formula when a CSV file is opened in a spreadsheet.

A cell that starts with =, +, -, @, a tab or a carriage return, after any apostrophes, gets
one more apostrophe in front. Plain numbers are left alone. Our readers take it off again.
"""

import re

RISKY = r"^'*[=+\-@\t\r]"
PLAIN_NUMBER = r"^[-+]([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?$"


def unescape(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and re.match(RISKY, cell) else cell
