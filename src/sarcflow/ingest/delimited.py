"""CSV and TSV with a header row, SARC's Kaggle layout among them."""

import csv
import itertools
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sarcflow.errors import SarcflowError
from sarcflow.ingest import grid
from sarcflow.ingest.batching import HEADER_SEARCH_ROWS, Chunk, as_they_are
from sarcflow.ingest.options import DELIMITERS, Options, header_names
from sarcflow.ingest.streams import open_text

_NO_DELIMITER = "\uffff"  # a noncharacter: in a table of one column, commas are text


def batches(path: Path, options: Options) -> Iterator[Chunk]:
    with open_text(path, options.encoding) as lines:
        top = list(itertools.islice(lines, HEADER_SEARCH_ROWS))
        names = [header_names(line, options.delimiter) for line in top]
        if (above := grid.header_position(names, options)) is None:
            raise grid.no_header(names, options, str(path))
        reader = csv.reader(
            itertools.chain(top[above:], lines), strict=True, **_dialect(top[above], options)
        )
        rows = _rows(reader, above, path)
        yield from as_they_are(grid.tables(next(rows), rows, str(path), "str"))


def _dialect(header_line: str, options: Options) -> dict[str, Any]:
    quoting = csv.QUOTE_MINIMAL if options.quoted else csv.QUOTE_NONE
    if len(header_names(header_line, options.delimiter)) == 1:
        return {"delimiter": _NO_DELIMITER, "quoting": quoting}
    # Only the header is sniffed: posts are so full of punctuation that they mislead the sniffer.
    layout = re.sub(r'"[^"]*"', "name", header_line)
    sniffer = csv.Sniffer()
    sniffer.preferred = list("\t;,|")  # a column's name may hold a comma, but hardly a tab
    sniffed = sniffer.sniff(layout, options.delimiter or DELIMITERS)
    return {
        "delimiter": sniffed.delimiter,
        "skipinitialspace": sniffed.skipinitialspace,
        "quoting": quoting,
    }


def _rows(reader: Any, above: int, path: Path) -> Iterator[list[str]]:
    """The header, then each row that is not blank, all of one width."""
    line = above + 1
    try:
        yield (header := next(reader))
        width, line = len(header), above + reader.line_num + 1
        for cells in reader:
            # A lone "" is how writers keep an empty post in a table of one column.
            if "".join(cells).strip() or (width == 1 and cells == [""]):
                if len(cells) != width and (len(cells) < width or any(cells[width:])):
                    raise SarcflowError(
                        f"{path}, line {line}: the header has {width} fields, this {len(cells)}; "
                        "complete the row, or quote a text that holds a delimiter or line break."
                    )
                yield cells[:width]
            line = above + reader.line_num + 1
    except csv.Error as error:
        raise SarcflowError(
            f"{path}, line {line}: a quotation mark is unmatched or a field is too long "
            f"({error}); mend the line, or set quoted to false if the file does not quote texts."
        ) from None
