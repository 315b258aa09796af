"""A row group as any program may have encoded it: its size once read, and its rows."""

from collections.abc import Iterator, Sequence
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from go9._data.columns import BYTES_PER_ROW
from go9._data.parquet.schema import DICTIONARIES
from go9._system import threads

# At a time. Few are read where nothing bounds their size.
MAX_ROWS, _FEW_ROWS = 2**18, 256
# These store a value once, however many rows have it.
_REPEATING = {"PLAIN_DICTIONARY", "RLE_DICTIONARY", "DELTA_BYTE_ARRAY"}
# Arrow cannot read these as a dictionary.
_DELTAS = {"DELTA_BYTE_ARRAY", "DELTA_LENGTH_BYTE_ARRAY"}


class RowGroup:
    """The columns with these `names` in a group that has rows."""

    def __init__(self, file: BinaryIO, footer: Any, index: int, names: Sequence[str]) -> None:
        self._file, self._footer, self._index = file, footer, index
        group, columns = footer.row_group(index), enumerate(footer.schema)
        self.rows: int = group.num_rows
        self.stated_size: int = group.total_byte_size + BYTES_PER_ROW * self.rows
        blobs = {one.path: i for i, one in columns if one.physical_type == "BYTE_ARRAY"}
        blobs = {name: blobs[name] for name in names if name in blobs}
        # A column's damaged metadata is an error here, but would end the process in `group.column`.
        self._deltas: set[str] = set()
        next(self.read([*blobs], [], 1), None)
        encodings = {name: {*group.column(i).encodings} for name, i in blobs.items()}
        self._repeating = [name for name in blobs if encodings[name] & _REPEATING]
        self._deltas = {name for name in blobs if encodings[name] & _DELTAS}

    def repeated_sizes(self) -> Iterator[int]:
        """What repeated values add to the stated size, piece by piece. go9's files have none."""
        for name in self._repeating:
            if name in DICTIONARIES and name not in self._deltas:
                continue
            for batch in self.read([name], [name], _FEW_ROWS if name in self._deltas else MAX_ROWS):
                coded = batch[name].dictionary_encode()
                sizes = pc.binary_length(coded.dictionary.cast(pa.large_binary()))
                yield sizes.take(coded.indices).sum().as_py() or 0

    def read(self, names: Sequence[str], dictionaries: Sequence[str], rows: int) -> Iterator[Any]:
        reader = pq.ParquetFile(
            self._file,
            metadata=self._footer,
            read_dictionary=list({*names} & {*dictionaries} - self._deltas),
            page_checksum_verification=True,
            pre_buffer=False,
            buffer_size=2**20,
        )
        # Arrow's own threads would not survive a fork, and data loaders fork.
        for batch in reader.iter_batches(rows, [self._index], names, use_threads=False):
            threads.check()
            yield batch
