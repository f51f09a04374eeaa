"""Warnings that a page and a report both give."""

from satpred.i18n import later

OUT_OF_DATE = later("These results are out of date: the data or its cleaning has changed since.")
UNFINISHED = later(
    "The comparison is unfinished, so a better model may be missing; "
    "running it again trains only the rest."
)
LISTS_INDIVIDUALS = later(
    "This report lists individuals; share it only with those who may see them."
)
