"""Stream an XML file through Expat, which here expands and fetches no entities."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import Any
from xml.parsers import expat

from ...convert.edge_list import EdgeList
from ...files.limits import NESTING, too_deep
from ...files.source import Source, Unreadable
from ...runtime.errors import InputError
from .collector import Collector
from .declared import DeclaredText, with_declared_kinds

_TYPES: dict[str, Callable[[str], Any]] = {
    "boolean": lambda text: {"true": True, "1": True, "false": False, "0": False}[text.lower()],
    **dict.fromkeys(("int", "integer", "long", "short", "byte"), int),
    **dict.fromkeys(("float", "double"), float),
}


def typed(text: str, kind: str | None) -> Any:
    """`text` as its declared type; as text if it is none; None if empty."""
    if kind in _TYPES:
        with suppress(ValueError, KeyError):
            return _TYPES[kind](text.strip())
    if not text.strip():
        return None
    return DeclaredText.of(text, kind) if kind and kind.startswith(("list", "big")) else text


class XmlReader:
    """Subclasses define ``open_<tag>(attributes)`` and ``close_<tag>()``, without prefixes."""

    def __init__(self) -> None:
        self.graph = Collector()
        self.directed: bool | None = None
        self._parser: Any = None
        self._text: list[str] = []

    def read(self, source: Source, weight: Hashable) -> EdgeList:
        # An XML file declares its own encoding, unless the caller overrides it.
        data = source.utf8 if source.encoding else source.data
        self._parser = parser = expat.ParserCreate("utf-8" if source.encoding else None)
        openers, closers, depth = _Handlers(self, "open_"), _Handlers(self, "close_"), 0

        def start(tag: str, attributes: dict[str, str]) -> None:
            nonlocal depth
            depth += 1
            if depth > NESTING:
                raise too_deep()
            if handler := openers[tag]:
                handler(attributes)

        def end(tag: str) -> None:
            nonlocal depth
            depth -= 1
            if handler := closers[tag]:
                handler()

        parser.StartElementHandler, parser.EndElementHandler = start, end
        parser.EntityDeclHandler = parser.SkippedEntityHandler = _refuse_entity
        parser.buffer_text = True
        try:
            parser.Parse(data.lstrip() if data[:1].isspace() else data, True)
        except KeyError as missing:
            raise InputError(
                f"line {parser.CurrentLineNumber} lacks the attribute {missing}"
            ) from None
        except InputError:
            raise
        except (expat.ExpatError, ValueError, LookupError) as error:
            raise Unreadable(f"its XML is damaged or cut off ({error})") from None
        self.resolve()
        return with_declared_kinds(self.graph.finish(weight, self.directed))

    def resolve(self) -> None:
        """Name and type the values, now that all declarations are known."""

    def listen(self) -> None:
        """Start keeping the text."""
        self._text = []
        self._parser.CharacterDataHandler = self._text.append

    def heard(self) -> str:
        self._parser.CharacterDataHandler = None
        return "".join(self._text)


class _Handlers(dict[str, Any]):
    def __init__(self, reader: XmlReader, prefix: str) -> None:
        self._reader, self._prefix = reader, prefix

    def __missing__(self, tag: str) -> Any:
        self[tag] = getattr(self._reader, self._prefix + tag.rpartition(":")[2], None)
        return self[tag]


def _refuse_entity(name: str, *_: Any) -> None:
    raise InputError(f"it uses the XML entity {name!r}; entities are never expanded or fetched")
