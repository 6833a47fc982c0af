"""The papers' tables in Markdown or LaTeX, for pasting. Each caption names the preset."""

import re
from pathlib import Path
from typing import Any

from sarcflow.report.paper_tables import Entry, Table, reddit_tables, twitter_tables
from sarcflow.report.tables import read_tables
from sarcflow.report.wording import DASH, MINUS

_LATEX = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
    | {MINUS: "$-$", DASH: "--", "≤": r"$\leq$"}
)
_LATEX_HEAD = r"% Needs \usepackage{booktabs,graphicx}."
_LATEX_TABLE = r"""\begin{table}[htbp]
\centering
\caption{%(caption)s}
\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%%
\begin{tabular}{%(alignment)s}
\toprule
%(headings)s
\midrule
%(rows)s
\bottomrule
\end{tabular}}
\end{table}"""


def run(
    folder: Path, file: str, preset: str, reports: dict[str, str], data: dict[str, dict[str, Any]]
) -> None:
    head, form = (_LATEX_HEAD, latex) if file.endswith(".tex") else ("# Tables", markdown)
    read = read_tables(reports)
    tables = [*reddit_tables(read), *twitter_tables(read)]
    parts = [form(table, _caption(table, preset, data)) for table in tables]
    (folder / file).write_text("\n\n".join([head, *parts]) + "\n", encoding="utf-8")


def _caption(table: Table, preset: str, data: dict[str, dict[str, Any]]) -> str:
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

    return _LATEX_TABLE % {
        # LaTeX numbers the table itself.
        "caption": escape(re.sub(r"^Table \d+: (.)", lambda start: start[1].upper(), caption)),
        "alignment": "l" + "r" * (len(table.columns) - 1),
        "headings": " & ".join(map(escape, table.headings)) + r" \\",
        "rows": "\n".join(" & ".join(map(cell, row)) + r" \\" for row in table.rows),
    }
