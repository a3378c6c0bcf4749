"""Tell a file's format from its content, and from its name only where content cannot."""

import re

from ..runtime.errors import InputError, Option
from .source import Source, Unreadable

FORMATS = (
    "csv",
    "edges",
    "matrix",
    "adjacency",
    "xlsx",
    "parquet",
    "mtx",
    "npz",
    "graphml",
    "gexf",
    "gml",
    "pajek",
    "json",
    "sif",
    "treessl",
)
TABLE_FORMATS = ("csv", "xlsx", "parquet")
TABLE_LAYOUTS = ("edges", "matrix", "adjacency")
_ALIASES = {
    "tsv": "csv",
    "txt": "csv",
    "edgelist": "edges",
    "net": "pajek",
    "cyjs": "json",
    "adjlist": "adjacency",
}

_COMMENTS = rb"(?:\s*[#%][^\r\n]*[\r\n])*+\s*"
_OURS = {
    "parquet": rb"PAR1.*\0",
    "treessl": rb"ARROW1\0",
    "npz": rb"PK\x03\x04.{26}\w+\.npy",
    "xlsx": rb"PK\x03\x04",
}
_OURS_AS_TEXT = {
    "mtx": rb"(?i)\s*%+ ?MatrixMarket",
    "gexf": rb"\s*<(?:[?!].*?<)?(?:\w+:)?gexf[\s>]",
    "graphml": rb"\s*<(?:[?!].*?<)?(?:\w+:)?graphml[\s>/]",
    "json": rb'\s*(?:\{\s*(?:"[^\n]*?"\s*:|\})|\[\s*[\[{\]])',
    "pajek": rb"(?i)" + _COMMENTS + rb"\*(?:network|vertices)\b",
    "gml": rb"(?i)" + _COMMENTS + rb'(?:\w+\s+(?:"[^"]*"|[\d.]+)\s+)*?graph\s*\[',
}
_FOREIGN = {
    "a picture": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP|II\*\0|MM\0\*",
    "a PDF document": rb"%PDF-",
    "an old Office file; save it as xlsx": rb"\xd0\xcf\x11\xe0",
    "a pickle, which could run code": rb"\x80[\x02-\x05]",
    "an archive; unpack it first": rb"\xfd7zXZ|7z\xbc\xaf|\x28\xb5\x2f\xfd|Rar!\x1a|.{257}ustar",
}
_FOREIGN_AS_TEXT = {
    "a Graphviz DOT file": rb"(?i)(?:\s|//[^\n]*\n|#[^\n]*\n|/\*.*?\*/)*+(?:strict\s+)?"
    rb'(?:di)?graph\b\s*(?:"[^"]*"|[^\s{,;]*)\s*\{',
    "an HTML page or XML of another kind": rb"(?i)\s*<(?:\?xml|!doctype|!--|html|svg)",
    "a GDF file": rb"(?i)\s*nodedef>",
    "a UCINET DL file": rb"(?i)\s*dl[\s,]+n\s*=",
    "a Git LFS pointer, not the data": rb"version https://git-lfs",
}
_SUFFIXES = {
    ".adjlist": "adjacency",
    ".sif": "sif",
    ".json": "json",
    ".cyjs": "json",
    ".gml": "gml",
} | {f".{name}": name for name in ("graphml", "gexf", "parquet", "xlsx", "npz")}
_SIF_LINE = re.compile(rb"\S[^\t]*?[ \t](?:pp|pd|pr|rc|cr|gl|pm|mp)[ \t]+\S")


def identify(source: Source, chosen: str | None) -> str:
    """One of `FORMATS`."""
    if chosen is not None:
        name = str(chosen).lower().lstrip(".")
        if _ALIASES.get(name, name) not in FORMATS:
            raise InputError(Option("format", repr(chosen)), f" is not one of {', '.join(FORMATS)}")
        return _ALIASES.get(name, name)
    if source.path and source.path.is_dir():
        return "parquet"
    # Without byte-order marks and NULs, the start of UTF-16 text reads as ASCII.
    text = source.head.lstrip(b"\xef\xbb\xbf\xff\xfe").replace(b"\0", b"")
    if not text.strip():
        raise InputError("the file is empty")
    if ours := _match(_OURS, source.head) or _match(_OURS_AS_TEXT, text):
        return ours
    if kind := _match(_FOREIGN, source.head) or _match(_FOREIGN_AS_TEXT, text):
        raise Unreadable(f"it is {kind}")
    lines = [line for line in text.splitlines()[:20] if len(line.split()) > 1]
    if lines and all(map(_SIF_LINE.match, lines)):
        return "sif"
    return _SUFFIXES.get(source.suffix, "csv")


def container(source: Source, kind: str) -> str:
    """The format that holds a table, which "edges", "matrix" and "adjacency" leave open."""
    if source.path and source.path.is_dir():
        return "parquet"
    return (_match(_OURS, source.head) or "csv") if kind in TABLE_LAYOUTS else kind


def _match(patterns: dict[str, bytes], head: bytes) -> str | None:
    return next((name for name, p in patterns.items() if re.match(p, head, re.DOTALL)), None)
