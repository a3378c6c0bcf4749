"""One panel for each step of the work. A panel shows an analysis, and posts actions."""

from . import check, export, method, node, opening, seeds

PANELS = {
    "Open": opening.show,
    "Node": node.show,
    "Seeds": seeds.show,
    "Method": method.show,
    "Check": check.show,
    "Export": export.show,
}
