"""Posts from Parquet, a batch of rows at a time and only the columns that matter."""

from collections.abc import Iterator
from typing import IO, Any

from objsent.errors import InputError
from objsent.extras import require_extra
from objsent.sources.columns import Columns, Fields
from objsent.sources.records import keys_of, record_posts

_BATCH_ROWS = 2_000


def read_parquet(name: str, file: IO[bytes], columns: Columns) -> Iterator[Fields]:
    require_extra("formats", "Reading Parquet", "pyarrow")
    rows = enumerate(_records(name, file, columns), 1)
    return record_posts(name, (("row", number, record) for number, record in rows), columns)


def _records(name: str, file: IO[bytes], columns: Columns) -> Iterator[dict[str, Any]]:
    import pyarrow
    import pyarrow.parquet

    try:
        table = pyarrow.parquet.ParquetFile(file, buffer_size=1 << 20, pre_buffer=False)
        names = table.schema_arrow.names
        keys = keys_of(tuple(names), columns)
        if complaint := columns.complaint(names, keys, "field"):
            raise InputError(f"{name}: {complaint}")
        wanted = list(dict.fromkeys(k[0] if isinstance(k, tuple) else k for k in keys if k))
        for batch in table.iter_batches(_BATCH_ROWS, columns=wanted, use_threads=False):
            for values in zip(*(_values(batch[column]) for column in wanted), strict=True):
                yield dict(zip(wanted, values, strict=True))
    except (pyarrow.ArrowException, OSError) as error:
        raise InputError(f"{name} cannot be read as Parquet ({error}).") from None


def _values(column: Any) -> Any:
    import pyarrow

    if pyarrow.types.is_timestamp(column.type):  # in UTC, and without nanoseconds
        column = column.cast(pyarrow.timestamp("us"), safe=False)
    elif pyarrow.types.is_binary(column.type) or pyarrow.types.is_large_binary(column.type):
        column = column.cast(pyarrow.large_string())
    return column.to_pylist()
