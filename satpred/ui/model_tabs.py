"""The detail beneath the leaderboard, a tab for each question."""

import streamlit as st

from satpred.charts import diagnostics as charts
from satpred.charts.leaderboard import field_cost_curve, score_against_time, tuning_curve
from satpred.charts.readable import coefficients_chart, tree_chart
from satpred.data.schema import Task
from satpred.i18n import _
from satpred.models.catalogue import BASELINE
from satpred.study import diagnostics, readable
from satpred.study.insights.saved import fields_of
from satpred.study.leaderboard import scores_table, settings_table
from satpred.study.result_table import COUNT, ResultTable
from satpred.study.results import Results
from satpred.ui import text, widgets
from satpred.ui.result_tables import show_table
from satpred.validation.metrics import accuracy_metric

MOST_SIDE_BY_SIDE = 4


def _titles(results: Results, keys: list[str]) -> dict[str, str]:
    return {key: results.title(key) for key in keys}


def _confusions(results: Results, keys: list[str]) -> None:
    threshold = diagnostics.USUAL_THRESHOLD
    if results.outcome.task is Task.BINARY:
        label = _("Predict “{event}” from this probability up", event=results.outcome.event_label)
        threshold = st.slider(
            text.literal(label),
            0.01,
            0.99,
            threshold,
            0.01,
            key="threshold",
            persist_state="session",
        )
    for column, key in zip(st.columns(max(len(keys), 2)), keys, strict=False):
        with column:
            text.section(results.title(key))
            text.aside(
                _(
                    "Accuracy {accuracy:.1%} (guessing: {guessing:.1%}); "
                    "precision {precision:.1%}; recall {recall:.1%}; F1 {f1:.3f}",
                    guessing=diagnostics.baseline_accuracy(results),
                    **diagnostics.scores_at(results, key, threshold),
                )
            )
            counts = diagnostics.confusion_table(results, key, threshold)
            widgets.chart(charts.confusion_chart(counts), counts.reset_index(), f"confusion-{key}")


def _curves(results: Results, keys: list[str]) -> None:
    sweep, bins = (
        diagnostics.sweep_table(results, keys),
        diagnostics.calibration_table(results, keys),
    )
    text.aside(
        _(
            "The curves are for “{event}”; the grey line is guessing, or perfect calibration.",
            event=results.outcome.event_label,
        )
    )
    curves = [
        (_("ROC curve"), "roc", charts.roc_chart, sweep),
        (_("Precision and recall"), "precision-recall", charts.precision_recall_chart, sweep),
        (_("Calibration"), "calibration", charts.calibration_chart, bins),
        (_("Lift"), "lift", charts.lift_chart, sweep),
    ]
    for column, (title, name, draw, table) in zip(
        [*st.columns(2), *st.columns(2)], curves, strict=True
    ):
        with column:
            text.section(title)
            widgets.chart(draw(results, table), table, name)


def _errors(results: Results, keys: list[str]) -> None:
    for column, key in zip(st.columns(max(len(keys), 2)), keys, strict=False):
        with column:
            rows = diagnostics.residuals_table(results, key)
            text.section(results.title(key))
            widgets.chart(charts.predicted_against_actual(rows, key), rows, f"predicted-{key}")
            widgets.chart(charts.residuals_chart(rows, key), rows, f"residuals-{key}")
    if len(results.plan.scored) > diagnostics.MOST_POINTS:
        text.aside(_("A random sample of {rows} rows is drawn.", rows=diagnostics.MOST_POINTS))


@st.fragment
def side_by_side(results: Results) -> None:
    titles = _titles(results, results.ranked)
    keys = st.multiselect(
        _("Models to set side by side"),
        list(titles),
        results.ranked[:3],
        format_func=titles.__getitem__,
        max_selections=MOST_SIDE_BY_SIDE,
        placeholder=_("Choose models"),
    )
    if keys and results.outcome.is_score:
        _errors(results, keys)
    elif keys:
        # A browser takes a tenth of a second over each chart, so only those on show are drawn.
        views = {_("Confusion matrices"): _confusions, _("Curves"): _curves}
        widgets.lazy_tabs("side-by-side", views, results, keys)


def _tree(results: Results, root: readable.Node) -> None:
    fields, outcome = fields_of(results), results.outcome
    rules = readable.rules_table(root, fields, outcome)
    widgets.chart(tree_chart(root, fields, outcome), rules, "tree")
    title = _("The whole tree as rules, worst outcome first")
    show_table(ResultTable(title, rules, (None, COUNT, None)), "rules", short=True)


def _coefficients(results: Results, key: str) -> None:
    outcome = results.outcome
    table = readable.coefficients_table(
        readable.whole_fit(results, key), fields_of(results), outcome
    )
    if not outcome.is_score:
        text.aside(_("A positive coefficient goes with “{event}”.", event=outcome.event_label))
    worded = table.set_axis([_("Input"), _("Per scaled step"), _("Per unit")], axis=1)
    widgets.chart(coefficients_chart(table, outcome), worded, "coefficients")
    widgets.table(worded)


@st.fragment
def inside(results: Results) -> None:
    keys = [key for key in (*readable.TREES, *readable.LINEAR) if key in results.ranked]
    if not keys:
        text.say(_("Train a tree or a linear model to read it here."))
        return
    key = widgets.pick(_("Model to read"), _titles(results, keys), None, "readable")
    text.aside(
        _("For reading, this is one fit on all training rows; the scores come from the folds.")
    )
    if root := readable.tree_of(results, key):
        _tree(results, root)
    else:
        _coefficients(results, key)


@st.fragment
def tuning(results: Results) -> None:
    keys = [key for key in results.ranked if key != BASELINE and results.records[key].settings]
    if not keys:
        text.say(_("No finished model has settings to show."))
        return
    tuned_first = sorted(keys, key=lambda key: not results.records[key].curves)
    key = widgets.pick(_("Model"), _titles(results, tuned_first), None, "tuned")
    curves = diagnostics.tuning_tables(results, key)
    for column, (setting, table) in zip(st.columns(2), curves.items(), strict=False):
        with column:
            widgets.chart(tuning_curve(table, key), table, f"tuning-{setting}")
    if curves:
        text.aside(_("Measured inside the training parts, never on the rows that are scored."))
    else:
        text.aside(
            _("This model has no tuning curve in this run; thorough tuning tries more settings.")
        )
    widgets.table(settings_table(results, key), "settings")


def speed(results: Results) -> None:
    text.aside(_("Better models stand higher, and faster ones further left."))
    widgets.chart(score_against_time(results), lambda: scores_table(results), "score-against-time")


def fewer_fields(results: Results) -> None:
    table, cost = diagnostics.field_cost_table(results), results.field_cost
    if table is None or cost is None:
        text.say(_("Choose a field selection under the settings to see what fewer fields cost."))
        return
    text.say(
        _(
            "{model}, refitted on the best fields of each training part:",
            model=results.title(cost.model),
        )
    )
    left, right = st.columns([3, 2])
    with left:
        curve = field_cost_curve(table, cost.model, accuracy_metric(results.outcome))
        widgets.chart(curve, table, "field-cost")
    with right:
        widgets.table(diagnostics.kept_fields_table(results), "fields-kept")
