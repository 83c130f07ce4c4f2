"""Records with named fields, from CSV as spreadsheets save it, or from JSON Lines."""

import csv
import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from io import StringIO
from itertools import islice
from typing import Any

from .sources import Source

MOST_CHARACTERS = 1_000_000  # in a text; also spaCy's own default limit
_MOST_TITLE_LINES = 20

Record = tuple[int, dict[str, Any]]  # with the line that it starts on


def read_records(source: Source, fields: Sequence[str]) -> Iterator[Record]:
    is_json = source.name.endswith((".jsonl", ".ndjson", ".json"))
    for line, record in _json_lines(source) if is_json else _rows(source, fields):
        if missing := [field for field in fields if record.get(field) in (None, "")]:
            raise source.error(line, f"{missing[0]!r} is missing. Give all of {', '.join(fields)}.")
        yield line, record


def _json_lines(source: Source) -> Iterator[Record]:
    for line, text in enumerate(StringIO(source.text(), newline=None), 1):
        if not text.strip():
            continue
        try:
            record = json.loads(text)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "too deep or too long a value")
            raise source.error(line, f"bad JSON ({cause}). Write one object a line.") from error
        if not isinstance(record, dict):
            raise source.error(line, "this is no JSON object. Write one object a line.")
        yield line, {name.strip().lower(): value for name, value in record.items()}


def _rows(source: Source, fields: Sequence[str]) -> Iterator[Record]:
    csv.field_size_limit(max(csv.field_size_limit(), MOST_CHARACTERS))
    lines = StringIO(source.text(), newline="")
    skipped, delimiter, header = _find_header(source, lines, fields)
    reader = csv.reader(lines, delimiter=delimiter)
    line = skipped + 1
    try:
        for row in reader:
            if any(cell.strip() for cell in row[len(header) :]):
                raise source.error(line, f"too many cells. Quote text that has a {delimiter!r}.")
            if any(cell.strip() for cell in row) and _names(row) != header:
                yield line, dict(zip(header, row, strict=False))
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        raise source.error(line, f"bad CSV ({error}). Check its quotation marks.") from error


def _find_header(
    source: Source, lines: StringIO, fields: Sequence[str]
) -> tuple[int, str, list[str]]:
    for number, text in enumerate(islice(lines, _MOST_TITLE_LINES), 1):
        for delimiter in ",;\t|":
            with suppress(csv.Error):
                header = _names(next(csv.reader([text], delimiter=delimiter), []))
                if twice := [field for field in fields if header.count(field) > 1]:
                    raise source.error(number, f"two columns are named {twice[0]!r}. Rename one.")
                if set(header) >= set(fields):
                    return number, delimiter, header
    raise source.error(1, f"no header row. Name the columns {', '.join(fields)}.")


def _names(row: list[str]) -> list[str]:
    return [cell.strip().lower() for cell in row]
