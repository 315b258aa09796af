"""Plain columns to and from Parquet. No value is null."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, BinaryIO, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from go9 import _checks
from go9._errors import GoError

try:
    import pyarrow as pa
    import pyarrow.parquet as pq
except ModuleNotFoundError as error:
    message = 'Parquet needs pyarrow: install go9 with the "data" extra'
    raise ModuleNotFoundError(message, name=error.name) from error

_METADATA_KEY = b"go9"


class Coded(NamedTuple):
    """Row `i` is `values[codes[i]]`."""

    values: Sequence[Any]
    codes: NDArray[np.integer[Any]]


class Blobs(NamedTuple):
    """The bytes of each row, one row after another."""

    data: NDArray[np.uint8]
    lengths: NDArray[np.integer[Any]]


class Field(NamedTuple):
    """`kind` is Arrow's name for the type, or a number of bytes that make a row of an array."""

    kind: str | int
    form: Literal["array", "coded", "blobs"]
    compressed: bool = True


Schema = Mapping[str, Field]
# By name, an array, a Coded or a Blobs, as the schema says.
Table = dict[str, Any]


def write(file: BinaryIO, schema: Schema, groups: Iterable[Sequence[Table]], metadata: str) -> None:
    """Each group of tables becomes a row group."""
    fields = [pa.field(name, _type(field), nullable=False) for name, field in schema.items()]
    arrow_schema = pa.schema(fields)
    compressed = [name for name, field in schema.items() if field.compressed]
    repeated = [name for name, field in schema.items() if field.form == "coded"]
    numeric = [n for n in schema if schema[n].form == "array" and isinstance(schema[n].kind, str)]
    with pq.ParquetWriter(
        file,
        arrow_schema,
        compression={name: "zstd" if name in compressed else "none" for name in schema},
        compression_level=dict.fromkeys(compressed, 1),
        use_dictionary=repeated,
        column_encoding={n: "DELTA_BINARY_PACKED" for n in numeric if schema[n].kind == "int64"},
        write_statistics=numeric,
        write_page_checksum=True,
        # Other programs then see plain strings, and not Arrow's dictionaries.
        store_schema=False,
    ) as writer:
        for group in groups:
            batches = [
                pa.RecordBatch.from_arrays(
                    [_to_arrow(field, table[name]) for name, field in schema.items()],
                    schema=arrow_schema,
                )
                for table in group
            ]
            writer.write_table(pa.Table.from_batches(batches).unify_dictionaries())
        writer.add_key_value_metadata({_METADATA_KEY: metadata})


class Reader:
    """Whatever is wrong with the file's contents is a `GoError`."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        with _blaming_the_file():
            self._footer = pq.read_metadata(file)
            self.metadata: bytes | None = (self._footer.metadata or {}).get(_METADATA_KEY)

    def tables(self, schema: Schema) -> Iterator[Table]:
        """A table for each row group that has rows."""
        with _blaming_the_file():
            names = self._footer.schema.to_arrow_schema().names
            for name in schema:
                if names.count(name) != 1:
                    raise GoError(f"it must have one column named {name}")
            file = pq.ParquetFile(
                self._file,
                metadata=self._footer,
                read_dictionary=[n for n in schema if pa.types.is_dictionary(_type(schema[n]))],
                page_checksum_verification=True,
                pre_buffer=False,
            )
            groups = [self._footer.row_group(index) for index in range(file.num_row_groups)]
            needed = sum(group.total_byte_size + 64 * group.num_rows for group in groups)
            _checks.memory("its games", needed, "read it in parts, with pyarrow")
            if sum(group.num_rows for group in groups) != self._footer.num_rows:
                raise GoError("it is damaged: some rows are missing")
            for index, group in enumerate(groups):
                # Arrow's own threads would not survive a fork, and data loaders fork.
                table = file.read_row_group(index, list(schema), use_threads=False)
                table.validate(full=True)
                if len(table) != group.num_rows:
                    raise GoError("it is damaged: some rows are missing")
                if len(table):
                    yield {name: _from_arrow(name, schema[name], table[name]) for name in schema}


@contextmanager
def _blaming_the_file() -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, UnicodeError) as error:
        # Arrow reports bad contents as an OSError too, but gives it no number.
        if getattr(error, "errno", None):
            raise
        cause = str(error).strip().partition("\n")[0][:160]
        raise GoError(f"it is damaged, or is not Parquet ({cause})") from error


def _plain_type(field: Field) -> Any:
    if isinstance(field.kind, int):
        return pa.binary(field.kind)
    return pa.large_binary() if field.form == "blobs" else pa.type_for_alias(field.kind)


def _type(field: Field) -> Any:
    is_dictionary = field.form == "coded" and field.kind in ("string", "binary")
    return pa.dictionary(pa.int32(), _plain_type(field)) if is_dictionary else _plain_type(field)


def _to_arrow(field: Field, column: Any) -> Any:
    kind = _plain_type(field)
    if field.form == "blobs":
        return _strings(kind, column.data, column.lengths, np.int64)
    if pa.types.is_dictionary(_type(field)):
        values = [text.encode() if isinstance(text, str) else text for text in column.values]
        data = np.frombuffer(b"".join(values), np.uint8)
        dictionary = _strings(kind, data, list(map(len, values)), np.int32)
        codes = _wrap(pa.int32(), len(column.codes), column.codes.astype(np.int32, copy=False))
        return pa.DictionaryArray.from_arrays(codes, dictionary, safe=False)
    if isinstance(field.kind, int):
        return _wrap(kind, len(column), column)
    if field.form == "coded":
        column = np.array(column.values, field.kind).take(column.codes)
    if field.kind == "bool":
        return _wrap(kind, len(column), np.packbits(column, bitorder="little"))
    return _wrap(kind, len(column), column.astype(field.kind, copy=False))


def _strings(kind: Any, data: NDArray[np.uint8], lengths: Any, offset: type) -> Any:
    offsets: NDArray[Any] = np.zeros(len(lengths) + 1, offset)
    np.cumsum(lengths, out=offsets[1:])
    return _wrap(kind, len(lengths), offsets, data)


def _wrap(kind: Any, rows: int, *arrays: NDArray[Any]) -> Any:
    # `pa.array` would import pandas, which takes as long as half a million games.
    buffers = [pa.py_buffer(np.ascontiguousarray(array)) for array in arrays]
    return pa.Array.from_buffers(kind, rows, [None, *buffers])


def _from_arrow(name: str, field: Field, chunks: Any) -> Any:
    if chunks.null_count:
        raise GoError(f"its column {name} has nulls")
    try:
        chunks = chunks if chunks.type == _type(field) else chunks.cast(_type(field))
    except pa.ArrowException:
        raise GoError(f"its column {name} has the wrong type, {chunks.type}") from None
    array = chunks.chunk(0) if chunks.num_chunks == 1 else chunks.combine_chunks()
    if field.form == "blobs":
        offsets = _unwrap(array, np.int64, extra=1)
        data = np.frombuffer(array.buffers()[2] or b"", np.uint8)
        return Blobs(data[offsets[0] : offsets[-1]], np.diff(offsets))
    if field.form == "coded":
        array = array if pa.types.is_dictionary(array.type) else array.dictionary_encode()
        return Coded(array.dictionary.to_pylist(), _unwrap(array.indices, np.int32))
    if isinstance(field.kind, int):
        return _unwrap(array, (np.uint8, field.kind))
    return _unwrap(array, field.kind)


def _unwrap(array: Any, kind: Any, extra: int = 0) -> NDArray[Any]:
    count = array.offset + len(array) + extra
    values: NDArray[Any] = np.frombuffer(array.buffers()[1], kind, count)[array.offset :]
    return values
