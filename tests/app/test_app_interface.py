"""The app is a user of the library like any other. `make check` sees to its imports."""

import ast
from pathlib import Path

import nx_treessl as ts
import nx_treessl.app


def test_it_uses_only_public_names():
    used = {
        part.attr
        for path in Path(nx_treessl.app.__file__).parent.rglob("*.py")
        for part in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(part, ast.Attribute) and getattr(part.value, "id", None) == "ts"
    }
    assert "read_graph" in used
    assert used <= set(ts.__all__)
