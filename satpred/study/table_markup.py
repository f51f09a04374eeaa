"""A result table as plain HTML, which the dashboard and the web report each style."""

from html import escape

from satpred.study.result_table import ResultTable


def table_markup(table: ResultTable) -> str:
    cells = table.as_text()
    # Remarks and advice come last, and need no room where no row has any.
    while len(cells) and cells.shape[1] > 1 and cells.iloc[:, -1].eq("").all():
        cells = cells.iloc[:, :-1]
    kinds = ["sp-words" if spec is None else "sp-number" for spec in table.formats]
    head = "".join(
        f'<th class="{kind}">{escape(header)}</th>'
        for kind, header in zip(kinds, cells, strict=False)
    )

    def cell(row: int, column: int, said: str) -> str:
        marks = " sp-long" if len(said) > 30 else " sp-brief" if len(said) <= 13 else ""
        marks += " sp-flagged" * ((row, column) in table.flagged)
        return f'<td class="{kinds[column]}{marks}">{escape(said)}</td>'

    body = "".join(
        f"<tr>{''.join(cell(row, column, said) for column, said in enumerate(line))}</tr>"
        for row, line in enumerate(cells.to_numpy().tolist())
    )
    title = escape(table.title)
    return (
        f'<table aria-label="{title}"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>'
    )
