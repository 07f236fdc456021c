"""Compressed containers: gzip and Parquet. Each is measured before it is unpacked."""

import gzip
import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from robust_core._common.errors import InputError
from robust_core.reading.limits import check_limit, check_table_size, measure
from robust_core.reading.table import Column, Table, name_columns

BLOCK = 1 << 22


def gunzip(content: bytes) -> bytes:
    """Unpacks twice, first only to measure: a gzip file states its size only modulo 4 GiB."""
    with refusing_damage("gzip"), gzip.open(io.BytesIO(content)) as stream:
        size = measure(iter(partial(stream.read, BLOCK), b""), "unpacked bytes")
        stream.seek(0)
        return stream.read(size)


def parquet_table(content: bytes) -> Table:
    import pyarrow as pa
    import pyarrow.parquet as pq

    with refusing_damage("Parquet"):
        metadata = pq.read_metadata(pa.BufferReader(content))
        groups = [metadata.row_group(at) for at in range(metadata.num_row_groups)]
        check_table_size(sum(group.num_rows for group in groups), metadata.num_columns)
        check_limit("unpacked bytes", sum(group.total_byte_size for group in groups))
        schema = metadata.schema.to_arrow_schema()
        index = (schema.pandas_metadata or {}).get("index_columns", [])
        # Nested columns can play no role. A saved index comes first, as a matrix's row names do.
        flat = [field.name for field in schema if not pa.types.is_nested(field.type)]
        names = sorted(flat, key=lambda name: name not in index)
        file = pq.ParquetFile(pa.BufferReader(content), read_dictionary=names)
    header = name_columns(names)

    def read(positions: Sequence[int], limit: int | None) -> list[Column]:
        with refusing_damage("Parquet"):
            wanted = [names[at] for at in positions]
            part = file.read(wanted) if limit is None else next(file.iter_batches(limit, columns=wanted), None)
            part = schema.empty_table() if part is None else part
            rows = range(1, part.num_rows + 1)
            return [Column(header[at], part[names[at]].to_pandas(integer_object_nulls=True), rows) for at in positions]

    return Table(header, read)


@contextmanager
def refusing_damage(kind: str) -> Iterator[None]:
    try:
        yield
    except InputError, MemoryError:
        raise
    except Exception as error:  # the libraries raise a dozen unrelated types for a damaged file
        raise InputError(f"The {kind} file is damaged or cut short, and cannot be read.", "format") from error
