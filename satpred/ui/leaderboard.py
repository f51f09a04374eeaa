"""The leaderboard, its three charts, and the choice of metric and model."""

import streamlit as st

from satpred.charts.leaderboard import metric_bars, time_bars
from satpred.i18n import _
from satpred.study import store
from satpred.study.files import fingerprint
from satpred.study.leaderboard import headline_metrics, leaderboard, predictions_table, scores_table
from satpred.study.method import protocol_sentences
from satpred.study.result_table import ResultTable
from satpred.study.results import Results
from satpred.ui import session, widgets
from satpred.ui.result_tables import show_table
from satpred.validation.metrics import accuracy_metric, find_metric, metrics_for


def three_charts(results: Results) -> None:
    outcome = results.outcome
    figures = {
        "accuracy": metric_bars(results, accuracy_metric(outcome)),
        "mse": metric_bars(results, find_metric(outcome, "mse"), named=False),
        "training-time": time_bars(results, named=False),
    }
    for column, (name, figure) in zip(st.columns([8, 5, 5]), figures.items(), strict=True):
        with column:
            widgets.chart(figure, lambda: scores_table(results), name)


def _remember(field: str, label: str, options: dict[str, str], chosen: str | None) -> None:
    # The browser keeps a chosen option's name, though the best model changes during a run.
    key = f"{session.widget_key(field)}-{fingerprint(next(iter(options.values())))}"

    def store_choice() -> None:
        session.save(lambda study: store.update(study, **{field: st.session_state[key] or None}))

    widgets.pick(label, options, chosen, key, on_change=store_choice)


def board(results: Results) -> None:
    metrics = {key: str(metric.name) for key, metric in metrics_for(results.outcome).items()}
    models = {"": _("The best: {model}", model=results.title(results.ranked[0]))}
    models |= {key: results.title(key) for key in results.ranked}
    first, second, third = st.columns(3, vertical_alignment="bottom")
    with first:
        _remember("metric", _("Rank by"), metrics, results.metric.key)
    with second:
        _remember("model", _("Model for What-if and Actions"), models, results.study.manifest.model)
    every = third.toggle(_("Show every metric"), key="every-metric")
    # A test part doubles each metric's columns.
    usual = headline_metrics(results)[: 2 if results.run.settings.holdout else None]
    table = leaderboard(results, list(metrics) if every else usual)
    # Figures stay on one line, while the model's name and the remarks wrap.
    formats = (None, *[""] * (len(table.columns) - 2), None)
    show_table(ResultTable(_("Leaderboard"), table, formats, tuple(protocol_sentences(results))))
    with st.container(horizontal=True):
        widgets.download_table(lambda: scores_table(results), "leaderboard", _("Leaderboard"))
        widgets.download_table(
            lambda: predictions_table(results), "predictions", _("Out-of-fold predictions"), ".csv"
        )
