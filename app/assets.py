"""The scripts and styles in web/, as single texts that a page can hold."""

from functools import cache
from importlib.resources import files

import nx_treessl as ts

# The canvas, the card and the keys, which need nothing of Streamlit.
_LABELLING = ("outbox.js", "widgets.js", "combobox.js", "stage.js", "card.js", "keys.js")


@cache
def web_files(*names: str) -> str:
    return "\n".join((files(__package__) / "web" / name).read_text("utf-8") for name in names)


def labelling_assets() -> tuple[str, str]:
    """The JavaScript and the CSS of the canvas, the card and the keys. A host adds its own."""
    script, style = ts.Drawing.assets()
    return f"{script}\n{web_files(*_LABELLING)}", f"{style}\n{web_files('card.css')}"
