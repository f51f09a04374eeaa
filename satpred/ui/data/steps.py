"""Changes to the recipe as steps that can be undone."""

from collections.abc import Callable, Mapping
from typing import Any, NoReturn

import streamlit as st

from satpred.data.recipe import Recipe
from satpred.i18n import _
from satpred.study import store
from satpred.study.record import Study
from satpred.study.results import open_results
from satpred.ui import session, widgets
from satpred.ui.needs import ask_to_run_again

_ATTEMPTS = "data-attempts"
Edit = Callable[..., Recipe]
"""Takes the table, the recipe and its own arguments."""


def apply(edit: Edit, *arguments: object) -> NoReturn:
    session.edit(session.recipe_change(lambda table, recipe: edit(table, recipe, *arguments)))


def _key(edit: Edit, arguments: tuple[object, ...]) -> str:
    """New after each attempt, so that a refused value does not stay on show."""
    attempts = st.session_state.get(_ATTEMPTS, 0)
    return session.widget_key(f"{edit.__name__}-{hash(arguments)}-{attempts}")


def _saving(key: str, edit: Edit, *arguments: object) -> Callable[[], None]:
    def save() -> None:
        value = st.session_state[key]
        st.session_state[_ATTEMPTS] = st.session_state.get(_ATTEMPTS, 0) + 1
        session.save(
            session.recipe_change(lambda table, recipe: edit(table, recipe, *arguments, value))
        )

    return save


def choice(
    label: str, options: Mapping[Any, object], chosen: object, edit: Edit, *arguments: object
) -> None:
    """A select box whose value becomes the edit's last argument."""
    key = _key(edit, arguments)
    names = {value: str(name) for value, name in options.items()}
    widgets.pick(label, names, chosen, key, on_change=_saving(key, edit, *arguments))


def switch(label: str, on: bool, edit: Edit, *arguments: object) -> None:
    key = _key(edit, arguments)
    st.toggle(label, on, key=key, on_change=_saving(key, edit, *arguments))


def undo_button(study: Study) -> None:
    st.button(
        _("Undo"),
        icon=":material/undo:",
        disabled=not study.manifest.history,
        on_click=session.save,
        args=(store.undo,),
    )


def out_of_date_notice(study: Study) -> None:
    if results := open_results(study):
        ask_to_run_again(results)
