"""Streamlit's own few words, which no argument sets, overwritten by a style sheet."""

import streamlit as st

from satpred.i18n import _, language


def translate_streamlit() -> None:
    if language() == "en":
        return
    limit = _("Up to {size} MB", size=st.get_option("server.maxUploadSize"))
    words = {
        '[data-testid="stFileUploaderDropzone"] button p': _("Choose a file"),
        '[data-testid="stFileUploaderDropzoneInstructions"] span': limit,
        '[data-testid="InputInstructions"] > span:first-child': _("Press Enter"),
        '[data-key="__select_all__"] [data-item-hl]': _("Select all"),
        '[data-key="__select_matches__"] [data-item-hl]': _("Select the matches"),
        '[data-key="__creatable__"] [data-item-hl]': _("Use what you typed"),
        '[role="listbox"][data-empty] [role="option"] > *': _("Nothing to choose"),
    }
    rules = (
        f"{selector} {{ font-size: 0 !important; }} "
        f'{selector}::after {{ content: "{said}"; font-size: 0.875rem; }}'
        for selector, said in words.items()
    )
    st.html(f"<style>{' '.join(rules)}</style>")
