"""A file's bytes and text, wherever they come from and however they are packed."""

import bz2
import codecs
import gzip
import io
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property
from pathlib import Path, PurePath
from typing import IO, Any

from ..runtime.errors import InputError, Option, TooLargeError
from ..runtime.memory import require_memory
from .limits import check_unpacked

File = str | os.PathLike[str] | IO[bytes]

files_read: set[Path] = set()  # in this process; no export replaces one unasked

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_HEAD = 2**16
_BZIP2 = re.compile(rb"BZh[1-9](1AY&SY|\x17rE8P\x90)")


class Source:
    """One input file. Large binary formats read `path` themselves and never load `data`."""

    def __init__(self, file: Any, encoding: str | None = None) -> None:
        self.encoding, self.path = encoding, None
        file = io.BytesIO(file) if isinstance(file, bytes) else file
        if isinstance(file, str | os.PathLike):
            self.name = os.fspath(file)
            if Path(file).is_dir():
                self.path = Path(file)
            else:
                with Path(file).open("rb") as stream:
                    self._take(stream, Path(file))
        elif hasattr(file, "read"):
            name = getattr(file, "name", None)
            self.name = name if isinstance(name, str) else "the file"
            if isinstance(file, io.TextIOBase):
                self.name, self.encoding = name if isinstance(name, str) else "the text", "utf-8"
                file = io.BytesIO(file.read().encode(errors="replace"))
            self._take(file, None)
        else:
            raise InputError(f"expected a path, bytes or an open file, not {type(file).__name__}")
        if os.path.isfile(self.name):  # noqa: PTH113 (Path.is_file raises on overlong names)
            note_as_read(self.name)

    def _take(self, stream: IO[bytes], path: Path | None) -> None:
        self.head = stream.read(_HEAD)
        packer: Any = (
            gzip if self.head[:2] == b"\x1f\x8b" else bz2 if _BZIP2.match(self.head) else None
        )
        if path and path.is_file() and not packer:
            self.path = path
            return
        with self.errors_prefixed():
            data = self.head + stream.read()
            self.data = _unpacked(packer, data) if packer else data
        self.head = self.data[:_HEAD]

    @property
    def suffix(self) -> str:
        """The extension, past any that names the compression."""
        return PurePath(re.sub(r"\.(gz|bz2)$", "", self.name.lower())).suffix

    @property
    def size(self) -> int:
        return self.path.stat().st_size if self.path else len(self.data)

    @cached_property
    def data(self) -> bytes:
        assert self.path
        require_memory(3 * self.size, "reading it", "convert it to Parquet, which needs far less")
        return self.path.read_bytes()

    @cached_property
    def utf8(self) -> bytes:
        """The text as UTF-8, with no byte-order mark. Sets `encoding`."""
        if self.encoding is None:
            from charset_normalizer import from_bytes

            # Graphs do not read like prose, so no amount of "mess" rules an encoding out.
            fits = from_bytes(
                self.data, cp_isolation=_ENCODINGS, threshold=100, preemptive_behaviour=False
            )
            self.encoding = min(
                (fit.encoding for fit in fits), key=_ENCODINGS.index, default="utf_8"
            )
        try:
            self.encoding = codecs.lookup(self.encoding).name
            ready = self.encoding == "utf-8" and self.data.isascii()
            text = self.data if ready else self.data.decode(self.encoding).encode()
        except LookupError:
            raise InputError(
                Option("encoding", repr(self.encoding)), " is not a known text encoding"
            ) from None
        except UnicodeError as error:
            raise Unreadable(
                f"it is not {self.encoding} text ({error}); set ", Option("encoding")
            ) from None
        if b"\0" in text:
            raise Unreadable(
                "it holds NUL bytes; if it is text, set ", Option("encoding"), ", such as utf-16-le"
            )
        return text.removeprefix(codecs.BOM_UTF8)

    @property
    def text(self) -> str:
        return self.utf8.decode()

    def errors_prefixed(self) -> AbstractContextManager[None]:
        return errors_prefixed(self.name)


def is_file(value: Any) -> bool:
    """Whether `Source` takes it. A DataFrame may have a column called "read"."""
    return isinstance(value, str | bytes | os.PathLike) or callable(getattr(value, "read", None))


@contextmanager
def errors_prefixed(name: str) -> Iterator[None]:
    """Put a file's name before any input error."""
    try:
        yield
    except Unreadable as error:
        raise InputError(f"{name}: ", *error.parts, f". {FORMATS_READ}") from None
    except InputError as error:
        raise (error if error.parts[0] == f"{name}: " else error.prefixed(f"{name}: ")) from None
    except MemoryError:
        raise TooLargeError(f"{name}: it does not fit in memory") from None


def note_as_read(file: str) -> int:
    """Keep exports from replacing `file` unasked, and return its size."""
    files_read.add(Path(file).resolve())
    return Path(file).stat().st_size


class Unreadable(InputError):
    """A file in no format that we read, or a damaged one."""


FORMATS_READ = (
    "The formats read are edge tables (CSV, TSV, text, xlsx, Parquet), matrices (CSV, Matrix "
    "Market, npz), GraphML, GEXF, GML, Pajek, node-link and Cytoscape JSON, and SIF."
)


@contextmanager
def parsed_as(kind: str) -> Iterator[None]:
    """Turn whatever a library raises on a damaged file into one line."""
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:
        cause = " ".join(str(error).split())[:200].rstrip(".")
        raise Unreadable(f"it is damaged, cut off or not {kind} ({cause})") from None


def _unpacked(packer: Any, packed: bytes) -> bytes:
    raw, out = io.BytesIO(packed), io.BytesIO()
    try:
        with packer.open(raw) as stream:
            while chunk := stream.read(2**22):
                check_unpacked(out.tell() + len(chunk), raw.tell())
                out.write(chunk)
                require_memory(out.tell(), "unpacking it", "convert it to Parquet")
    except (OSError, EOFError, zlib.error) as error:
        raise Unreadable(f"its compression is damaged or cut off ({error})") from None
    return out.getvalue()
