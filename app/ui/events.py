"""What the JavaScript widgets can ask for. Each event is called with the session first."""

from collections.abc import Callable
from typing import Any

from ..model import commands, labelling
from ..model.listing import Place
from ..model.session import Session
from ..model.work import Change
from . import binding, canvas


def _command(command: Callable[..., Change]) -> Callable[..., None]:
    return lambda session, *arguments: session.do(command, *arguments)


def _choose(session: Session, key: str, value: Any) -> None:
    session.screen.choices[key] = value


def _in_table(action: Callable[..., None]) -> Callable[..., None]:
    def act(session: Session, table: str, *arguments: Any) -> None:
        action(session.screen.places.setdefault(table, Place()), *arguments)

    return act


_EVENTS: dict[str, Callable[..., object]] = {
    **{event: getattr(Session, method) for event, method in labelling.EVENTS.items()},
    "find": Session.find,
    "selectRow": Session.select_row,
    "stepOver": Session.step_over,
    "rename": _command(commands.rename_class),
    "recolour": _command(commands.recolour_class),
    "merge": _command(commands.merge_classes),
    "remove": _command(commands.remove_class),
    "kind": Session.choose_kind,
    "setRole": lambda session, *role: session.draft and session.draft.set_role(*role),
    "press": lambda _, key: binding.press(key),
    "choose": _choose,
    "sort": _in_table(Place.sort),
    "turn": _in_table(Place.turn),
    "searchIn": _in_table(Place.search),
    "startOver": _in_table(Place.start_over),
    "introduce": Session.introduce,
    "visit": Session.visit,
    "downloaded": lambda session, key: session.downloads.pop(key, None),
    "lacksDrawing": lambda _: canvas.forget_sent(),
    "resume": Session.resume,
    "refresh": lambda _: None,  # every event leads to a run
}


def post(session: Session, name: str, arguments: list[Any]) -> None:
    session.post(_EVENTS[name], session, *arguments)
