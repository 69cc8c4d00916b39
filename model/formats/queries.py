"""Files of path queries: one `sx sy gx gy` a line."""

import math
import re
from pathlib import Path

from ..base import COORDINATE_LIMIT
from ..errors import ProjectError
from ..text_files import read_text

QUERY_LIMIT = 1_000_000


def read_queries(path: Path) -> list[list[float]]:
    """Blank lines, `#` comments, a header and columns after the fourth are passed over."""
    queries: list[list[float]] = []
    may_be_header = True
    for number, line in enumerate(read_text(path).split("\n"), 1):
        text = line.partition("#")[0].strip()
        if not text.strip(",; \t"):  # A spreadsheet writes an empty row as its separators.
            continue
        words = [word.strip("\"'") for word in re.split(r"\s*[,;]\s*|\s+", text, maxsplit=8)]
        values = [_number(word) for word in words]
        is_header, may_be_header = may_be_header and set(values) == {None}, False
        if is_header:
            continue
        place = f"{path}, line {number}"
        if _has_decimal_commas(text):
            raise ProjectError(f"{place}: seems to have decimal commas; write 1.5, not 1,5")
        if len(words) < 4:
            raise ProjectError(f"{place}: needs four numbers, sx sy gx gy, and has {len(words)}")
        query = []
        for word, value in zip(words, values[:4], strict=False):
            if value is None or not math.isfinite(value):
                raise ProjectError(f'{place}: "{word[:40]}" is not a number')
            if abs(value) > COORDINATE_LIMIT:
                raise ProjectError(
                    f"{place}: {value:g} is beyond the limit of {COORDINATE_LIMIT:g}"
                )
            query.append(value)
        if len(queries) == QUERY_LIMIT:
            raise ProjectError(f"{path}: holds more than the limit of {QUERY_LIMIT:,} queries")
        queries.append(query)
    return queries


def _number(word: str) -> float | None:
    try:
        return float(word)
    except ValueError:
        return None


def _has_decimal_commas(text: str) -> bool:
    """Whether a line is four numbers even without its commas as separators: 1,5 2 3,5 4."""
    fields = re.split(r"\s*;\s*|\s+", text, maxsplit=4)[:4]
    numbers = [re.fullmatch(r"[-+]?\d+(,\d+)?", field) for field in fields]
    return len(fields) == 4 and all(numbers) and any("," in field for field in fields)
