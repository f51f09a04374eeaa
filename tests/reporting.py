"""A synthetic study whose every name could be mistaken for markup, and readers of its reports."""

import html
import io
import re

import docx
import numpy as np
import openpyxl
import pandas as pd

from satpred.data.proposal import propose_recipe
from satpred.data.table import table_from_frame
from satpred.study.store import create_study
from tests.studies import trained

AWKWARD = ("![x](/a.png)", "<b>", "$a$", "=1+1", "../x", "</script>")
STRAY_CELL, ID_START, COMMENT = "ring 0900 000 111", "KH-77", "My own remark"


def study_of(folder, frame, target, **facts):
    table = table_from_frame(frame, "table")
    return create_study(folder, table, propose_recipe(table, target), **{"name": "Study", **facts})


def awkward_study(folder, rows=300):
    random = np.random.default_rng(0)
    numbers = random.normal(50, 10, (len(AWKWARD), rows)).round(1)
    risk = (numbers[:3] - 50).sum(axis=0) / 4 + random.logistic(size=rows)
    frame = pd.DataFrame(dict(zip(AWKWARD, numbers.astype(str), strict=True)))
    frame.iloc[5, 0] = STRAY_CELL
    frame["Customer ID"] = [f"{ID_START}{row:04d}" for row in range(rows)]
    frame["Comment"] = [f"{COMMENT} about the service, number {row}" for row in range(rows)]
    frame["Bell\x07"] = random.choice(["{=1+1}", "https://example.invalid"], rows)
    frame["Churn"] = np.where(risk > 2, "Yes", "No")
    return trained(study_of(folder, frame, "Churn", name="</title> <b> =1+1", synthetic=True))


def texts_of(suffix, content):
    """Every paragraph and cell."""
    if suffix == ".xlsx":
        book = openpyxl.load_workbook(io.BytesIO(content))
        return [str(cell) for sheet in book for row in sheet.values for cell in row if cell]
    if suffix == ".docx":
        return [one.text for one in docx.Document(io.BytesIO(content)).element.xpath("//w:p")]
    body = content.decode().partition("<main>")[2].partition("</main>")[0]
    return [html.unescape(text) for text in re.split("<[^>]*>", body)]
