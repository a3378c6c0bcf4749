"""Ctrl-C. Numba may swallow the KeyboardInterrupt, or make another error of it, so it is noted."""

import signal
from typing import Any

_presses: list[int] = []


def note_interrupts() -> None:
    def note(number: int, _: Any) -> None:
        _presses.append(number)
        raise KeyboardInterrupt

    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:  # not in a background job
        signal.signal(signal.SIGINT, note)


def was_interrupted() -> bool:
    return bool(_presses)
