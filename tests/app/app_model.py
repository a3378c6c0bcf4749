"""A person's steps in the app's model, with no browser."""

import io
import runpy
from pathlib import Path

import pandas as pd

from nx_treessl.app.model import importing, script, views
from nx_treessl.app.model.session import Session
from nx_treessl.app.model.uploads import File


def saved(name, text):
    """An upload, which is also where an exported script will look for it."""
    Path(name).write_text(text)
    return File(name, text.encode())


def read_again(session, options):
    importing.edit(session, 0)
    importing.read_draft(session, options)


def opened(text, name="graph.csv", **options):
    session = Session()
    importing.open_file(session, saved(name, text), options)
    session.show()
    return session


def attempt(session, action, *args):
    """What the page would say is wrong."""
    session.post(action, session, *args)
    session.run_posted()
    return session.problem


def labels(session):
    return session.analyse().work.labels


def paint(session, focus=None, **look):
    return views.draw(
        session.analyse(), session.screen.shown(session.analyse())._replace(**look), focus
    )[0].paint


def downloaded(session, export, *args):
    export(session, *args)
    return pd.read_csv(io.BytesIO(session.downloads.popitem()[1].data), index_col=0)


def run_script(session):
    Path("script.py").write_text(script.script(session))
    return runpy.run_path("script.py")
