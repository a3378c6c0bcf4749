"""The bar across the top: the work, how it stands, and the buttons that are always at hand."""

import streamlit as st

from ..model.analysis import Analysis
from ..model.session import Session
from ..model.text import counted, number_text, percent
from .binding import button
from .markup import tag


def title(analysis: Analysis | None) -> None:
    brand = tag("span.brand", "nx-treessl")
    if analysis is None:
        st.html(tag("div.title", tag("div", brand)), width="stretch")
        return
    work, summary = analysis.work, analysis.dataset.summary
    facts = [counted(summary["nodes"], "node"), counted(summary["pairs"], "edge")]
    seeds = counted(len(analysis.seeds), "seed")
    if analysis.job != "numbers":
        noun = ("class", "classes") if analysis.job == "classes" else ("label",)
        seeds += f" in {counted(analysis.class_count, *noun)}"
    facts.append(seeds if analysis.seeds else "no seeds")
    facts += [f"labelling “{analysis.asked.kind}”"] * (len(analysis.asked) < len(analysis.graph))
    name = tag("b", work.name + " (sample)" * work.sample, title=work.name)
    lines = tag("div", brand, name), tag("small", " · ".join(facts))
    st.html(tag("div.title", *lines), width="stretch")


def standing(session: Session, analysis: Analysis) -> None:
    """The communities and their count, or else the accuracy to expect."""
    if analysis.job != "classes":
        _figure(*_other_job(analysis))
    elif not analysis.seeds:
        _community_count(session, analysis)
    elif analysis.has_one_class:
        _figure("One class", "add a second to classify")
    elif len(analysis.seeds) == len(analysis.asked):
        _figure("Every node is labelled", "see Check for disputed ones")
    elif estimate := session.screen.trend.note(analysis):
        _trend(session)
        more = analysis.prediction.method.get("new_classes")
        detail = estimate.likely + ", and more classes may come" * bool(more)
        _figure(f"{percent(estimate.accuracy)} expected accuracy", detail)
    else:
        _figure(analysis.choice.method.title, "see Check for its accuracy")


def _other_job(analysis: Analysis) -> tuple[str, str]:
    title = "A number for each node" if analysis.job == "numbers" else "Several labels"
    if not analysis.can_predict:
        return title, "it needs two seeds that differ"
    if analysis.job == "numbers" and (error := analysis.prediction.typical_error) is not None:
        return f"{number_text(error)} typical error", f"R² of {analysis.prediction.expected_r2:.2f}"
    return title, "see Check for the accuracy"


def _figure(main: str, detail: str) -> None:
    st.html(tag("div.standing", tag("b", main), tag("small", detail)), width="content")


def _trend(session: Session) -> None:
    """Each estimate as a dot on its interval."""
    estimates = session.screen.trend.estimates
    if len(estimates) < 2:
        return
    floor, ceiling = min(e.low for e in estimates), max(e.high for e in estimates)

    def height(share: float) -> str:
        return f"{(share - floor) / (ceiling - floor or 1):.0%}"

    marks = (
        tag(
            "i",
            style=f"--low: {height(e.low)}; --high: {height(e.high)}; --at: {height(e.accuracy)}",
            title=f"{counted(e.seeds, 'seed')}: {percent(e.accuracy)}",
        )
        for e in estimates
    )
    st.html(tag("div.trend", *marks), width="content")


def _community_count(session: Session, analysis: Analysis) -> None:
    communities = analysis.communities
    detail = "found with no labels" if communities.has_structure else "no clearer than chance"
    _figure(counted(len(communities.sizes), "community", "communities"), detail)
    for label, step in (("Fewer", -1), ("More", 1)):
        count = communities.next_count(step)
        button(label, session.ask_for_communities, count, disabled=not count)
    button("Use as classes", session.accept_communities)


def buttons(session: Session, analysis: Analysis) -> None:
    button("Label next", session.walk, type="primary")
    with st.container(key="history", horizontal=True, wrap=False, width="content", gap="xsmall"):
        button("Undo", session.undo, icon=":material/undo:", disabled=not analysis.work.undo)
        button("Redo", session.redo, icon=":material/redo:", disabled=not analysis.work.redo)
