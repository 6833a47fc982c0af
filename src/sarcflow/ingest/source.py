"""A source of posts: a file, a folder or a named download, and how to read it."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from sarcflow.corpora import catalogue, downloads
from sarcflow.errors import SarcflowError
from sarcflow.ingest import formats
from sarcflow.ingest.batching import Account, Chunk
from sarcflow.ingest.conversion import Conversion
from sarcflow.ingest.options import Options
from sarcflow.ingest.values import SPLITS

log = logging.getLogger(__name__)


class Source(Options):
    source: str
    unbalanced: bool = False  # SARC's *-unbalanced files, in place of the balanced ones

    def files(self) -> list[Path]:
        """The files that reading opens, downloaded first if they are a named dataset's."""
        return self._input().files

    def may_gain_files(self) -> bool:
        """Whether it is a folder whose files, unlike a corpus's, are not a fixed few."""
        if downloads.is_download(self.source) or not Path(self.source).expanduser().is_dir():
            return False
        return self._input().format not in ("sarc", *catalogue.TWEETS)

    def batches(self, quiet: bool = False) -> Iterator[Chunk]:
        """Every row in order, a batch at a time: with its own columns, and as a post table.

        Ids are the file's own here, and may repeat. Unless `quiet`, it logs what it took.
        """
        conversion, accounts = Conversion(self, self.source), list[Account]()
        for rows, named in self._chunks(accounts):
            yield rows, conversion.numbered(conversion.posts(named))
        if not quiet:
            _report(conversion, accounts)

    def read(self, quiet: bool = False) -> pd.DataFrame:
        """The whole post table, in which no two rows have the same id."""
        conversion, accounts = Conversion(self, self.source), list[Account]()
        posts = conversion.whole(conversion.posts(named) for _, named in self._chunks(accounts))
        if not quiet:
            _report(conversion, accounts)
        return posts

    def _input(self) -> formats.Input:
        if self.source in catalogue.VECTORS:
            raise SarcflowError(
                f"{self.source} holds word vectors, not posts; "
                f"give a file, a folder, or one of {', '.join(catalogue.DATASETS)}."
            )
        path = downloads.locate(self.source, self.unbalanced)
        return formats.recognise(path, self, self.unbalanced)

    def _chunks(self, accounts: list[Account]) -> Iterator[Chunk]:
        """`accounts` gains one for each file that has been read."""
        given = self._input()
        if given.format and given.is_read_as_one:
            yield from _accounted(self._read(given.files, given.format), accounts)
            return
        folder = _Folder(self) if not given.format and len(given.files) > 1 else None
        for path in given.files:
            format = given.format or formats.format_of(path, self)
            for chunk in _accounted(self._read(path, format), accounts):
                yield folder.joined(chunk, path, format) if folder else chunk

    def _read(self, files: Path | list[Path], format: str) -> Iterable[Any]:
        if self.skip_rows and format not in formats.WITH_A_HEADER:
            raise SarcflowError(
                f"{self.source} has no header row to skip rows under; remove those rows from it, "
                "and set skip_rows to 0."
            )
        return formats.reader(format)(files, self)


class _Folder:
    """Makes one table of like files. Those named like train.csv and test.csv keep their splits."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._first: tuple[Path, bool, dict[str, Any]] | None = None

    def joined(self, chunk: Chunk, path: Path, format: str) -> Chunk:
        rows, named = chunk
        is_json, types = format in formats.JSON, rows.dtypes.to_dict()
        self._first = self._first or (path, is_json, types)
        first_path, first_is_json, first_types = self._first
        if not (is_json and first_is_json):  # whose keys may come and go, as within one file
            if types != first_types:
                raise SarcflowError(
                    f"{path} does not have the columns of {first_path}; read each by itself."
                )
            rows = rows[list(first_types)]
        split = SPLITS.get(re.split(r"[\W_\d]", path.name.lower())[0])
        if split and "split" not in self._options.fields(named.columns):
            named = named.assign(split=split)
        return rows, named


def _accounted(batches: Any, accounts: list[Account]) -> Iterator[Chunk]:
    """A corpus's reader passes over nothing, and returns no account."""
    account = yield from batches
    accounts.append(account or Account())


def _report(conversion: Conversion, accounts: list[Account]) -> None:
    place = conversion.where
    if len(accounts) > 1:
        place += f", in {len(accounts):,} files"
    place = ", ".join([place, *dict.fromkeys(account.part for account in accounts if account.part)])
    used = {"text": conversion.used["text"]} | conversion.used
    columns = [f"{field} from {name[:60]!r}" for field, name in used.items()]
    if platform := accounts[0].platform:
        place += f", as a {platform} export"
        columns = [
            field if name == field else column
            for (field, name), column in zip(used.items(), columns, strict=True)
            if field == "text" or field in conversion.filled
        ]
    line = f"Read {_counted(conversion.rows, 'row')} from {place}: {', '.join(columns)}"
    if skipped := sum((account.skipped for account in accounts), Counter[str]()):
        line += "; skipped " + ", ".join(_counted(n, what) for what, n in skipped.items())
    log.info(f"{line}.")
    if totals := sum(account.totals for account in accounts):
        log.warning(f"Rows that look like totals or units, and so have no text: {totals:,}.")
    if damaged := conversion.damaged_texts:
        log.warning(f"Texts with U+FFFD, where a character could not be read: {damaged:,}.")


def _counted(number: int, thing: str) -> str:
    """As in "2 blank rows" and "3 rows above the header"."""
    noun, *rest = re.split(r"(?= (?:above|under|of) )", thing)
    return f"{number:,} {noun}{'s' * (number != 1)}{''.join(rest)}"
