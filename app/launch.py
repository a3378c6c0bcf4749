"""Start the app on this machine only."""

import socket
import sys
import threading
import time
import webbrowser
from pathlib import Path

import nx_treessl as ts

from .model import earlier

_HOST = "127.0.0.1"  # as in .streamlit/config.toml
_PORTS = range(8501, 8601)


def launch(file: str | None, port: int | None, open_browser: bool) -> None:
    if port is not None and not 0 < port < 2**16:
        raise ts.InputError(f"the port must be from 1 to 65535, not {port}")
    if file and Path(file).is_dir():
        raise ts.InputError(f"{file} is a folder; turn it into one file with `nx-treessl save`")
    if file:
        Path(file).open("rb").close()  # a mistyped name should fail here, not in the browser
    free = next(
        (candidate for candidate in ([port] if port else _PORTS) if not _answers(candidate)), None
    )
    if free is None:
        raise ts.InputError(f"port {port or _PORTS[0]} is in use; choose another with --port")
    from streamlit.web import cli

    stay_offline()
    threading.Thread(target=_announce, args=(free, open_browser), daemon=True).start()
    script = str(Path(__file__).with_name("main.py"))
    arguments = ["--", str(Path(file).resolve())] if file else []
    cli.main(
        ["run", script, f"--server.port={free}", f"--server.address={_HOST}", *arguments],
        standalone_mode=False,
    )


def stay_offline() -> None:
    """Streamlit asks another host for this machine's address when a foreign page calls it."""
    from streamlit import net_util

    vars(net_util).update(get_external_ip=lambda: None, get_internal_ip=lambda: None)


def _answers(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((_HOST, port)) == 0


def _announce(port: int, open_browser: bool) -> None:
    while not _answers(port):
        time.sleep(0.05)
    address = f"http://{_HOST}:{port}/?pass={earlier.new_pass()}"
    print(f"The app is at {address} (Ctrl-C stops it)", file=sys.stderr, flush=True)
    if open_browser:
        webbrowser.open(address)
