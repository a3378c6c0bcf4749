"""The page: a canvas, and beside it a panel for each step. Run with ``nx-treessl app``."""

import html
import sys
from pathlib import Path

import streamlit as st

from nx_treessl.app import canvas, store
from nx_treessl.app.desk import Desk, switch_to
from nx_treessl.app.launch import stay_offline
from nx_treessl.app.methods import family
from nx_treessl.app.panels import check, export, method, node, opening, seeds
from nx_treessl.app.widgets import action, cause_of, errors_shown, literal, progress_shown

PANELS = {
    "Open": opening.show,
    "Node": node.show,
    "Seeds": seeds.show,
    "Method": method.show,
    "Check": check.show,
    "Export": export.show,
}
_STYLE = """<style>
[data-testid="stMainBlockContainer"] { padding: 0.6rem 1.2rem 0; }
[data-testid="stHeader"], [data-testid="stToolbar"] { background: none; width: 4rem; left: auto; }
[data-testid="stStatusWidget"] { display: none; }
[data-stale="true"] { opacity: 1; }
.st-key-panel_body { max-height: max(420px, calc(100vh - 135px));
  overflow-y: auto; flex-wrap: nowrap; gap: 0.7rem; }
.st-key-panel_body > * { flex-shrink: 0; }
.st-key-header { padding-right: 2.5rem; }
.st-key-progress { position: fixed; top: 50%; left: 15%; width: 30%; z-index: 10; }
.st-key-progress .stProgress { padding: 1rem; border-radius: 8px; backdrop-filter: blur(24px); }
</style>"""


@action
def _undo(desk: Desk) -> None:
    desk.work.take_back()
    desk.save()


def _header(desk: Desk) -> None:
    work, summary = desk.work, desk.loaded.summary
    facts = (
        f"{summary['nodes']:,} nodes · {summary['pairs']:,} links · {len(desk.labels):,} seeds in "
        f"{len(desk.classes):,} classes · {family(work.method)}"
    )
    title = html.escape(work.name[:60]) + " (sample)" * work.sample
    st.html(
        f'<b style="font-size:1.15rem">nx-treessl</b>&emsp;<b>{title}</b>&emsp;{facts}',
        width="stretch",
    )
    current = {"name": work.name, "seeds": len(work.seeds)} if desk.is_saved else None
    data = {"token": desk.token, "current": current, "deleted": st.session_state.get("deleted")}
    canvas.component("recent")(key="recent", data=data, width="content")
    st.button(
        "Label next",
        type="primary",
        on_click=node.suggest_next,
        help="Go to the node most worth labelling",
    )
    st.button(
        "Undo",
        on_click=_undo,
        disabled=not work.undo,
        help="Take back the last change to the seeds",
    )


def _open_desk() -> Desk:
    state = st.session_state
    if not store.is_token(st.query_params.get("work")):
        st.query_params["work"] = store.new_token()
        if sys.argv[1:] and "started" not in state:
            file = Path(sys.argv[1])
            state.pending = opening.Upload(file.name, file.read_bytes())
    state.started = True
    opening.read_pending()
    try:
        return Desk()
    except Exception as error:  # the stored work stays as it is, and the page moves on
        switch_to(store.new_token())
        state.problem = cause_of(error)
        return Desk()


def main() -> None:
    stay_offline()
    st.set_page_config("nx-treessl", layout="wide")
    st.html(_STYLE)
    header = st.container(key="header", horizontal=True, vertical_alignment="center")
    left, right = st.columns([62, 38])
    with progress_shown(st.container(key="progress").empty()), errors_shown():
        desk, hint = _open_desk(), ""
        node.advance(desk)
        with header:
            _header(desk)
        with left, errors_shown():
            canvas.controls()
            picture, hint = canvas.drawing(desk)
            canvas.show(desk, picture)
        st.session_state.setdefault("panel", "Open")
        panel = right.segmented_control(
            "Step",
            list(PANELS),
            key="panel",
            required=True,
            label_visibility="collapsed",
            width="stretch",
        )
        with right.container(key="panel_body"), errors_shown():
            with st.container():
                if problem := st.session_state.pop("problem", None):
                    st.error(literal(problem))
                if notice := st.session_state.pop("notice", None) or hint:
                    st.info(literal(notice))
            PANELS[str(panel)](desk)


main()
