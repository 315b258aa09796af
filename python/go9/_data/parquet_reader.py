"""Plain columns to and from Parquet. No value is null."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, BinaryIO, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from go9._errors import GoError, missing_extra
from go9._system import memory

try:
    import pyarrow as pa
    import pyarrow.parquet as pq
except ModuleNotFoundError as error:
    raise missing_extra("Parquet needs pyarrow", "data", error) from error

IN_PARTS = "read it in parts, with pyarrow"

_METADATA_KEY = b"go9"
# Reading this much at a time needs little memory beside the result, and lets Ctrl-C through.
_BYTES_PER_TABLE, _MAX_ROWS_A_TABLE = 2**25, 2**18
_BYTES_PER_ROW = 64
# The encodings in which a value takes its own bytes. In the others, one value may fill any rows.
_PLAIN = {"PLAIN", "RLE", "BIT_PACKED", "DELTA_LENGTH_BYTE_ARRAY"}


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

    def __init__(self, file: BinaryIO, schema: Schema) -> None:
        self._file, self._schema = file, schema
        with _blaming_the_file():
            self._footer = footer = pq.read_metadata(file)
            self.metadata: bytes | None = (footer.metadata or {}).get(_METADATA_KEY)
            self._groups = [footer.row_group(index) for index in range(footer.num_row_groups)]

    def size(self) -> int:
        """About the bytes of all the rows, once they are decoded."""
        return sum(self._sizes())

    def tables(self) -> Iterator[Table]:
        """The rows, some at a time. A table has at least one."""
        sizes, schema = self._sizes(), self._schema
        memory.require("its games", sum(sizes), IN_PARTS)
        with _blaming_the_file():
            file = self._open(
                name for name in schema if pa.types.is_dictionary(_type(schema[name]))
            )
            for index, size in enumerate(sizes):
                for batch in self._batches(file, index, list(schema), size):
                    yield {name: _from_arrow(name, schema[name], batch[name]) for name in schema}

    def _sizes(self) -> list[int]:
        """Of each row group. A small file may stand for more than any memory holds."""
        with _blaming_the_file():
            self._check_columns()
            sizes = [max(g.total_byte_size, 0) + _BYTES_PER_ROW * g.num_rows for g in self._groups]
            memory.require("its games", sum(sizes), IN_PARTS)
            file = self._open([])
            for column in range(self._footer.num_columns):
                name = self._footer.schema.column(column).path
                if name in self._schema and self._schema[name].form == "blobs":
                    for index in range(len(sizes)):
                        if self._may_repeat(file, index, column, name):
                            sizes[index] += self._expansion(index, name, sizes[index])
            return sizes

    def _may_repeat(self, file: Any, index: int, column: int, name: str) -> bool:
        # Arrow ends the process when asked about a column whose metadata is damaged. Reading a row
        # checks the same metadata, and raises.
        if not next(file.iter_batches(1, [index], [name], use_threads=False), None):
            return False
        return not _PLAIN.issuperset(self._groups[index].column(column).encodings)

    def _check_columns(self) -> None:
        found = self._footer.schema.to_arrow_schema()
        for name, field in self._schema.items():
            if found.names.count(name) != 1:
                raise GoError(f"it must have one column named {name}")
            kind = found.field(name).type
            if pa.types.is_fixed_size_binary(kind):
                is_wrong = kind.byte_width != field.kind and kind.byte_width > _BYTES_PER_ROW
            else:
                is_wrong = pa.types.is_nested(kind)
            if is_wrong:
                raise _wrong_type(name, kind)
        rows = [group.num_rows for group in self._groups]
        if sum(rows) != self._footer.num_rows or min(rows, default=0) < 0:
            raise GoError("it is damaged: some rows are missing")

    def _expansion(self, index: int, name: str, size: int) -> int:
        """The bytes of a column in one row group, counted without repeating any value."""
        total = 0
        for batch in self._batches(self._open([name]), index, [name], size):
            if pa.types.is_dictionary(batch[name].type) and not batch[name].null_count:
                values = _from_arrow(name, self._schema[name], batch[name].dictionary)
                codes = _unwrap(batch[name].indices.cast(pa.int32()), np.int32)
                total += int(values.lengths[codes].sum())
                memory.require("its games", total, IN_PARTS)
        return total

    def _open(self, dictionaries: Iterable[str]) -> Any:
        return pq.ParquetFile(
            self._file,
            metadata=self._footer,
            read_dictionary=list(dictionaries),
            page_checksum_verification=True,
            pre_buffer=False,
            buffer_size=2**20,
        )

    def _batches(self, file: Any, index: int, names: list[str], size: int) -> Iterator[Any]:
        rows = left = self._groups[index].num_rows
        most = min(max(rows * _BYTES_PER_TABLE // max(size, 1), 1), max(rows, 1), _MAX_ROWS_A_TABLE)
        # Arrow's own threads would not survive a fork, and data loaders fork.
        for batch in file.iter_batches(most, [index], names, use_threads=False):
            batch.validate(full=True)
            if (left := left - len(batch)) < 0:
                break
            if len(batch):
                yield batch
        if left:
            raise GoError("it is damaged: some rows are missing")


@contextmanager
def _blaming_the_file() -> Iterator[None]:
    try:
        yield
    except MemoryError as error:
        raise GoError(
            f"its games would take more memory than this process has: {IN_PARTS}"
        ) from error
    except (pa.ArrowException, OSError, UnicodeError) as error:
        # Arrow reports bad contents as an OSError too, but gives it no number.
        if getattr(error, "errno", None):
            raise
        cause = str(error).strip().partition("\n")[0][:160]
        raise GoError(f"it is damaged, or is not Parquet ({ascii(cause)[1:-1]})") from error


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


def _wrong_type(name: str, kind: Any) -> GoError:
    return GoError(f"its column {name} has the wrong type, {ascii(str(kind))[1:-1]:.80}")


def _from_arrow(name: str, field: Field, array: Any) -> Any:
    if array.null_count:
        raise GoError(f"its column {name} has nulls")
    try:
        array = array if array.type == _type(field) else array.cast(_type(field))
    except MemoryError:
        raise
    except pa.ArrowException:
        raise _wrong_type(name, array.type) from None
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
