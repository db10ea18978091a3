"""Posts from Parquet, a batch of rows at a time and only the columns that matter."""

from collections.abc import Iterator
from typing import IO, Any

from objsent.errors import InputError
from objsent.extras import require_extra
from objsent.sources.columns import ROLES, Columns, Fields
from objsent.sources.records import fields_of

_BATCH_ROWS = 2_000


def read_parquet(name: str, file: IO[bytes], columns: Columns) -> Iterator[Fields]:
    require_extra("formats", "Reading Parquet", "pyarrow")
    import pyarrow
    import pyarrow.parquet

    try:
        table = pyarrow.parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
        names = table.schema_arrow.names
        fields_of(dict.fromkeys(names), columns)  # a missing column is reported among all
        found = {columns.find(role, names) for role in ROLES}
        outer = {getattr(columns, role).partition(".")[0] for role in ROLES}
        wanted = [column for i, column in enumerate(names) if i in found or column in outer]
        number = 0
        for batch in table.iter_batches(_BATCH_ROWS, columns=wanted, use_threads=False):
            for values in zip(*(_values(batch[column]) for column in wanted), strict=True):
                number += 1
                yield number, *fields_of(dict(zip(wanted, values, strict=True)), columns)
    except (pyarrow.ArrowException, OSError) as error:
        raise InputError(f"{name} cannot be read as Parquet ({error}).") from None
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def _values(column: Any) -> Any:
    import pyarrow

    if pyarrow.types.is_timestamp(column.type):  # in UTC, and without nanoseconds
        column = column.cast(pyarrow.timestamp("us"), safe=False)
    elif pyarrow.types.is_binary(column.type) or pyarrow.types.is_large_binary(column.type):
        column = column.cast(pyarrow.large_string())
    return column.to_pylist()
