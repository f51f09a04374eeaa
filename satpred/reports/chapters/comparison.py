"""Which model is best, and by how much."""

from satpred.charts.leaderboard import metric_bars, time_bars
from satpred.i18n import _
from satpred.reports.content import Chapter, Chart, Text, Tone, chapter
from satpred.study.leaderboard import headline_metrics, in_order, leaderboard, remarks
from satpred.study.result_table import THREE_PLACES, TWO_PLACES, ResultTable, result_table
from satpred.study.results import Results
from satpred.validation.metrics import Metric, accuracy_metric


def comparison_chapter(results: Results) -> Chapter:
    metrics = {one.key: one for one in (results.metric, accuracy_metric(results.outcome))}
    seconds = result_table(
        _("Training time, seconds"),
        (_("Model"), list(map(results.title, results.ranked)), None),
        (_("Seconds"), [results.records[key].seconds for key in results.ranked], TWO_PLACES),
    )
    return chapter(
        _("Model comparison"),
        Text(results.verdict_sentence, Tone.FINDING),
        _board(results),
        *(_scores(results, metric) for metric in metrics.values()),
        Chart(seconds.title, time_bars(results), seconds),
    )


def _board(results: Results) -> ResultTable:
    """The remarks go beneath, where they leave a page's width to the figures."""
    frame = leaderboard(results, headline_metrics(results)).drop(columns=_("Remarks"))
    said = ((results.title(one.key), remarks(results, one)) for one in in_order(results))
    notes = [f"{model}: {remark.rstrip('.')}." for model, remark in said if remark]
    formats = (None, None, *[""] * (len(frame.columns) - 2))
    return ResultTable(
        _("Leaderboard"), frame, formats, (_("Brackets hold 95% intervals."), *notes)
    )


def _scores(results: Results, metric: Metric) -> Chart:
    scores = [results.records[key].scores.cv[metric.key] for key in results.ranked]
    table = result_table(
        _("{metric}, by model", metric=metric.name),
        (_("Model"), list(map(results.title, results.ranked)), None),
        (str(metric.name), [score.value for score in scores], THREE_PLACES),
        (_("95% from"), [score.low for score in scores], THREE_PLACES),
        (_("95% to"), [score.high for score in scores], THREE_PLACES),
    )
    return Chart(table.title, metric_bars(results, metric), table)
