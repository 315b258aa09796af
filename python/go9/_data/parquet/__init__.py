"""Games in one Parquet file: its row groups and its metadata. `schema` has its columns."""

import json
from collections.abc import Iterable, Iterator
from typing import Any, BinaryIO

from go9._data.columns import Columns
from go9._data.origin import Origin
from go9._data.starts import json_object
from go9._errors import GoError, missing_extra
from go9._system import memory, threads
from go9._system.text import printable

try:
    import pyarrow as pa
    import pyarrow.parquet as pq
except ModuleNotFoundError as error:
    raise missing_extra("Parquet needs pyarrow", "data", error) from error

from go9._data.parquet import schema
from go9._data.parquet.row_group import MAX_ROWS, RowGroup

FORMAT = 2
# Working on this much at a time needs little memory beside the games, and lets Ctrl-C through.
_BYTES_PER_GROUP = 2**24
_METADATA_KEY = b"go9"
_IN_PARTS = "read it in parts, with pyarrow"


def write(file: BinaryIO, parts: Iterable[Columns], origin: Origin | None) -> None:
    """Takes the parts as they come, and holds one row group at a time."""
    # As a list of integers, the moves alone would take longer to write than to play. Random
    # moves hardly compress, and other games are few or have far larger policies.
    compressed = [name for name in schema.TYPES if name != "moves"]
    with pq.ParquetWriter(
        file,
        schema.SCHEMA,
        compression={"moves": "none"} | dict.fromkeys(compressed, "zstd"),
        compression_level=dict.fromkeys(compressed, 1),
        use_dictionary=schema.REPETITIVE,
        column_encoding={"number": "DELTA_BINARY_PACKED"},
        write_statistics=["number", "margin"],
        write_page_checksum=True,
        write_batch_size=2**13,
        # Other programs then see plain strings, and not Arrow's dictionaries.
        store_schema=False,
    ) as writer:
        for group in _row_groups(parts):
            threads.check()
            table = pa.Table.from_batches(map(schema.to_batch, group))
            writer.write_table(table.unify_dictionaries())
        fields = {"format": FORMAT, **(origin or {})}
        writer.add_key_value_metadata({_METADATA_KEY: json.dumps(fields)})


def _row_groups(parts: Iterable[Columns]) -> Iterator[list[Columns]]:
    """Games with policies stay apart, or the others would be loaded with rows of zeros."""
    group: list[Columns] = []
    room = _BYTES_PER_GROUP
    for part in parts:
        for piece in part.pieces(_BYTES_PER_GROUP):
            if group and (piece.size > room or piece.bytes_per_move != group[0].bytes_per_move):
                yield group
                group, room = [], _BYTES_PER_GROUP
            group.append(piece)
            room -= piece.size
    if group:
        yield group


def read(name: str) -> tuple[list[Columns], Origin | None]:
    """Whatever is wrong with the file's contents is a `GoError` that names it."""
    with open(name, "rb") as file:
        try:
            footer = pq.read_metadata(file)
            origin = _origin((footer.metadata or {}).get(_METADATA_KEY))
            return [schema.from_batch(batch, name) for batch in _batches(file, footer)], origin
        except GoError as error:
            raise GoError(f"{name}: {printable(str(error))}") from error
        except MemoryError as error:
            raise GoError(f"{name}: its games do not fit in memory: {_IN_PARTS}") from error
        except (pa.ArrowException, OSError, UnicodeError) as error:
            cause = printable(str(error).partition("\n")[0][:160])
            raise GoError(f"{name}: it is damaged, or is not Parquet ({cause})") from error


def _origin(metadata: bytes | None) -> Origin | None:
    # Most programs that write a table again leave its metadata out.
    if metadata is None:
        return None
    if "format" not in (fields := json_object(metadata) or {}):
        raise GoError("its metadata is damaged")
    if (version := fields.pop("format")) not in range(1, FORMAT + 1):
        raise GoError(f"it has format {version!r:.20}, later than {FORMAT}: upgrade go9")
    if fields and type(fields.get("seed")) is not int:
        raise GoError("its metadata is damaged")
    return fields or None


def _batches(file: BinaryIO, footer: Any) -> Iterator[Any]:
    """The rows, some at a time, if all fit in memory."""
    names = schema.columns_among(footer.schema.to_arrow_schema())
    used = [index for index in range(footer.num_row_groups) if footer.row_group(index).num_rows > 0]
    groups = [RowGroup(file, footer, index, names) for index in used]
    sizes = [group.stated_size for group in groups]
    memory.require("its games", total := sum(sizes), _IN_PARTS)
    for index, group in enumerate(groups):
        for size in group.repeated_sizes():
            sizes[index] += size
            memory.require("its games", total := total + size, _IN_PARTS)
    count = 0
    for group, size in zip(groups, sizes, strict=True):
        rows = 2 * _BYTES_PER_GROUP * group.rows // max(size, 1)
        for batch in group.read(names, schema.DICTIONARIES, min(max(rows, 1), MAX_ROWS)):
            count += len(batch)
            yield batch
    if count != footer.num_rows:
        raise GoError("it is damaged: some rows are missing")
