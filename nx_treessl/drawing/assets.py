"""The canvas's JavaScript and CSS, as single texts that a page can hold."""

import re
from functools import cache
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path

from ..runtime.extras import require_extra

_IMPORT = re.compile(r'^import \{[^}]*\} from "\./(.+)";\n', re.MULTILINE)


def asset(name: str) -> str:
    return (files(__package__) / "web" / name).read_text("utf-8")


@cache
def script() -> str:
    """vis-network, and then our modules in one scope, each after those that it imports."""
    sources: dict[str, str] = {}

    def add(name: str) -> None:
        source = asset(name)
        for needed in _IMPORT.findall(source):
            add(needed)
        sources.setdefault(name, re.sub("(?m)^export ", "", _IMPORT.sub("", source)))

    add("canvas.js")
    return "\n".join([_vis_network(), *sources.values()])


def _vis_network() -> str:
    """The bundle that ships inside pyvis. Importing pyvis itself would load IPython."""
    require_extra("app", "pyvis")
    folder = Path(find_spec("pyvis").origin).parent  # type: ignore[arg-type, union-attr]
    bundle = (folder / "lib/vis-9.1.2/vis-network.min.js").read_text("utf-8")
    bundle = bundle.partition("//# sourceMappingURL")[0]
    wrapped = f"(function (exports, module) {{\n{bundle}\n}})"
    return f"const vis = {{}};\n{wrapped}.call(globalThis, vis, {{}});"
