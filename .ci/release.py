"""Install the committed project as others will, in new environments outside the checkout.

Usage: python .ci/release.py NEWEST_PYTHON
"""

import os
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "tests/support"))

from browser import NO_BACKGROUND_TRAFFIC, Person, Server, chromium  # noqa: E402

# These need an extra or the checkout, and the other checks cover them. The app's tests leave
# themselves out.
NOT_CORE = "cluster", "training"
TABLE_TESTS = "tables", "features", "io", "cli", "kinds", "algorithms/rows"
PYTEST = "-q", "-n", "2", "--dist", "loadfile"


def run(*command, **options):
    return subprocess.run(list(map(str, command)), check=True, text=True, **options)


def install(python, requirement, *options):
    quietly = "-q", "--disable-pip-version-check", "--no-compile"
    run(python, "-m", "pip", "install", *quietly, requirement, *options)


def environment(folder, requirement, *options, python=sys.executable):
    run(python, "-m", "venv", folder)
    install(folder / "bin/python", requirement, *options)
    return folder / "bin"


def check_command_line(programs):
    Path("edges.csv").write_text("source,target\na,b\nb,c\nc,d\n")
    Path("labels.csv").write_text("node,class\na,x\nd,y\n")
    done = run(
        programs / "nx-treessl",
        "classify",
        "edges.csv",
        "--labels",
        "labels.csv",
        stdout=subprocess.PIPE,
    )
    assert [line.split(",")[1] for line in done.stdout.split()] == ["class", *"xxyy"], done.stdout
    for extra, command in (("app", ["app"]), ("dask", ["info", "parts", "--scheduler", "none"])):
        refused = subprocess.run(
            [programs / "nx-treessl", *command], capture_output=True, text=True
        )
        assert refused.returncode == 1
        assert f"nx-treessl[{extra}]" in refused.stderr, refused.stderr


def check_core(programs):
    check_command_line(programs)
    ignored = [f"--ignore=clone/tests/{name}" for name in NOT_CORE]
    run(programs / "pytest", *PYTEST, "clone/tests", *ignored)


def check_tables(programs):
    run(programs / "pytest", *PYTEST, *(f"clone/tests/{name}" for name in TABLE_TESTS))


def check_app(programs):
    from playwright.sync_api import sync_playwright

    server = Server(Path.cwd(), python=programs / "python")
    try:
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(
                executable_path=chromium(), args=NO_BACKGROUND_TRAFFIC
            )
            person = Person(browser, server.url)
            assert len(person.legend) == 4
            person.choose("Try a sample", "karate")
            assert "Officer" in person.legend
    finally:
        server.stop()


def lowest_versions():
    """Each core dependency, pinned to the least version that pyproject.toml allows."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    return [requirement.replace(">=", "==") for requirement in project["dependencies"]]


def main(scratch, newest_python):
    os.chdir(scratch)
    os.environ.pop("REQUIRE_ALL_TESTS", None)
    run("git", "clone", "-q", ROOT, "clone")
    run(sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "./clone")
    (wheel,) = scratch.glob("*.whl")

    print("From a git URL, then with the app extra", flush=True)
    programs = environment(scratch / "git", f"git+{ROOT.as_uri()}")
    check_command_line(programs)
    install(programs / "python", f"{wheel}[app]", "--force-reinstall", "--no-deps")
    install(programs / "python", f"{wheel}[app]")
    check_app(programs)

    print("The tables, on pandas 3.0", flush=True)
    install(programs / "python", f"{wheel}[test]", "pandas==3.0.*")
    check_tables(programs)

    print("From the wheel, with the lowest versions declared", flush=True)
    check_core(environment(scratch / "lowest", f"{wheel}[test]", *lowest_versions()))

    print("From the wheel, on the newest Python", flush=True)
    check_core(environment(scratch / "newest", f"{wheel}[test]", python=newest_python))


if __name__ == "__main__":
    (newest_python,) = sys.argv[1:]
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary), newest_python)
