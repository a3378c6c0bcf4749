"""Write a file whole or not at all, and never over an input."""

import os
import secrets
import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from ..files.source import File, files_read
from ..runtime.errors import InputError, Option


def output_format(file: File, chosen: str | None, known: Collection[str]) -> str:
    """The format chosen, else the one that the file's name ends in."""
    name = file if isinstance(file, str | os.PathLike) else getattr(file, "name", "")
    kind = (chosen or Path(str(name)).suffix.lstrip(".") or "csv").lower()
    if kind not in known:
        raise InputError(f"cannot write {kind!r} files; the formats written are {', '.join(known)}")
    return kind


def check_destination(path: str | os.PathLike[str], inputs: Iterable[str | Path]) -> None:
    """Raise unless `path` could be written without harm."""
    path = Path(path)
    if path.is_dir():
        raise InputError(f"{path} is a folder; name a file to write")
    if not path.resolve().parent.is_dir():
        raise InputError(f"cannot write {path}: its folder does not exist")
    if path.is_file() and any(Path(file).exists() and path.samefile(file) for file in inputs):
        raise InputError(
            f"{path} is an input and will not be overwritten; choose another name",
            (", or pass ", Option("overwrite", "True")),
        )


@contextmanager
def writing(file: File, overwrite: bool = False) -> Iterator[IO[bytes]]:
    """A stream whose bytes replace `file` only once the block has ended well."""
    if not isinstance(file, str | os.PathLike):
        yield file
        return
    check_destination(file, () if overwrite else tuple(files_read))
    if Path(file).exists() and not Path(file).is_file():  # a pipe or a device
        with Path(file).open("wb") as stream:
            yield stream
        return
    path = Path(file).resolve()
    partial = path.with_name(f".{secrets.token_hex(8)}.partial")
    try:
        with partial.open("xb") as stream:
            if path.exists():
                shutil.copymode(path, partial)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), os.fspath(file)) from None
    finally:
        partial.unlink(missing_ok=True)
