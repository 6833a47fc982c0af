"""The papers' tables in Markdown and LaTeX, for pasting. Each caption names the preset."""

import re
from collections.abc import Mapping
from typing import Any

import pandas as pd

from sarcflow.report.paper_tables import Entry, Reports, Table, reddit_tables, twitter_tables
from sarcflow.report.wording import DASH, MINUS

_LATEX = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
    | {MINUS: "$-$", DASH: "--", "≤": r"$\leq$"}
)
_LATEX_HEAD = r"% Needs \usepackage{booktabs,graphicx}."
_FIT_THE_LINE = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"


def documents(reports: Reports, preset: str, data: Mapping[str, Any]) -> tuple[str, str]:
    """The text of tables.md and of tables.tex."""
    tables = [*reddit_tables(reports), *twitter_tables(reports)]

    def document(head: str, form: Any) -> str:
        return "\n\n".join([head, *(form(t, _caption(t, preset, data)) for t in tables)]) + "\n"

    return document("# Tables", markdown), document(_LATEX_HEAD, latex)


def _caption(table: Table, preset: str, data: Mapping[str, Any]) -> str:
    shown = [table.dataset] if table.dataset else [row[0].text for row in table.rows]
    invented = ", ".join(name for name in shown if data[name]["invented"])
    title = f"{table.title}, on {table.dataset}" if table.dataset else table.title
    warning = f" INVENTED DATA: {invented}." if invented else ""
    return f"{title}. Preset: {preset}.{warning} {table.note}"


def markdown(table: Table, caption: str) -> str:
    def escape(text: str) -> str:
        # An underscore within a word is no emphasis.
        return re.sub(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", text)

    def cell(cell: Entry) -> str:
        text = f"**{escape(cell.text)}**" if cell.best else escape(cell.text)
        return f"{text} ({escape(cell.aside)})" if cell.aside else text

    lines = [
        map(escape, table.headings),
        ["---", *["--:"] * (len(table.columns) - 1)],
        *(map(cell, row) for row in table.rows),
    ]
    return "\n".join([escape(caption), "", *(f"| {' | '.join(line)} |" for line in lines)])


def latex(table: Table, caption: str) -> str:
    def escape(text: str) -> str:
        return text.translate(_LATEX)

    def cell(cell: Entry) -> str:
        text = rf"\textbf{{{escape(cell.text)}}}" if cell.best else escape(cell.text)
        return rf"{text} {{\scriptsize ({escape(cell.aside)})}}" if cell.aside else text

    number, _, words = caption.partition(": ")  # LaTeX numbers the table itself
    cells = pd.DataFrame([map(cell, row) for row in table.rows])
    typeset = (
        cells.set_axis(list(map(escape, table.headings)), axis="columns")
        .style.hide(axis="index")
        .to_latex(
            column_format="l" + "r" * (len(table.columns) - 1),
            position="htbp",
            position_float="centering",
            hrules=True,
            caption=escape(words[0].upper() + words[1:]),
            label=":".join(filter(None, ["tab", number.lower().replace(" ", ""), table.dataset])),
        )
    )
    typeset = typeset.replace(r"\begin{tabular}", f"{_FIT_THE_LINE}\n\\begin{{tabular}}")
    return typeset.replace(r"\end{tabular}", r"\end{tabular}}").rstrip()
