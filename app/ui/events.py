"""What the JavaScript widgets can ask for. Each event is called with the session first."""

from collections.abc import Callable
from typing import Any

from ..model import commands, earlier, store
from ..model.listing import Place
from ..model.session import Session
from ..model.work import Change
from . import binding, canvas


def _command(command: Callable[..., Change]) -> Callable[..., None]:
    return lambda session, *arguments: session.do(command, *arguments)


def _choose(session: Session, key: str, value: Any) -> None:
    session.screen.choices[key] = value


def _sort(session: Session, table: str, title: str) -> None:
    places = session.screen.places
    places[table] = places.get(table, Place()).sorted(title)


def _turn(session: Session, table: str, page: int) -> None:
    places = session.screen.places
    places[table] = places.get(table, Place())._replace(page=page)


def _remember(session: Session, tokens: list[str]) -> None:
    for token in filter(store.is_token, tokens):
        earlier.remember(session.browser, token)


_EVENTS: dict[str, Callable[..., object]] = {
    "select": Session.select,
    "find": Session.find,
    "walk": Session.walk,
    "label": Session.label,
    "labelAs": Session.label_as,
    "unlabel": Session.unlabel,
    "skip": Session.skip,
    "undo": Session.undo,
    "redo": Session.redo,
    "rename": _command(commands.rename_class),
    "recolour": _command(commands.recolour_class),
    "merge": _command(commands.merge_classes),
    "remove": _command(commands.remove_class),
    "press": lambda _, key: binding.press(key),
    "choose": _choose,
    "sort": _sort,
    "turn": _turn,
    "remember": _remember,
    "downloaded": lambda session, key: session.downloads.pop(key, None),
    "lacksDrawing": lambda _: canvas.forget_sent(),
    "resume": Session.resume,
    "refresh": lambda _: None,  # every event leads to a run
}


def post(session: Session, name: str, arguments: list[Any]) -> None:
    session.post(_EVENTS[name], session, *arguments)
