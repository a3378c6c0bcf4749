"""The command that opens the app."""

from argparse import Namespace

from ..runtime.extras import require_extra
from .command import command, option


@command(
    ["", "network.graphml --port 8600"],
    option("file", nargs="?", metavar="FILE", help="a graph to open instead of the sample"),
    option("--port", type=int, metavar="N", help="default: the first free one from 8501"),
    option("--no-browser", action="store_true", help="only print the address"),
)
def app(args: Namespace) -> None:
    """open the app in a browser"""
    require_extra("app", "streamlit", "pyvis", "platformdirs", "filelock")
    from ..app.launch import launch

    launch(args.file, args.port, not args.no_browser)


COMMANDS = (app,)
