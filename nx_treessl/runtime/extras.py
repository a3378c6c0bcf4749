"""Say what to install when an optional part is missing."""

from importlib.util import find_spec


def require_extra(extra: str, *modules: str) -> None:
    for module in modules:
        if find_spec(module) is None:
            raise ImportError(
                f'this needs {module}; install it with: pip install "nx-treessl[{extra}]"'
            )
