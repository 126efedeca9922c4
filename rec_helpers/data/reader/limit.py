"""The size limits, which keep an oversized file from exhausting the kernel's memory."""

from rec_helpers._core.memory import free_memory

# The memory that reading takes, in bytes, as measured on files of a million rows.
PER_ROW, PER_CELL_OF_AN_ODD_FILE, PER_DISTINCT_VALUE = 130, 75, 200
PER_BYTE_OF_TEXT, PER_BYTE_OF_JSON, PER_BYTE_OF_XLSX = 3, 12, 4


def check_size(size: int, max_bytes: float, sample: bytes = b"") -> None:
    """`sample` is a part of the file, which shows how long its lines are."""
    if size > max_bytes:
        raise ValueError(
            f"The file holds at least {size:,} bytes once unpacked, and the limit is "
            f"{max_bytes:,.0f}. Use a part of it, or pass max_bytes={2 * size}."
        )
    check_memory(size * max(1, PER_ROW * sample.count(b"\n") / (len(sample) or 1)))


def check_memory(needed: float) -> None:
    if needed > (free := free_memory()):
        raise MemoryError(f"It needs over {needed / 1e6:,.0f} MB, and {free / 1e6:,.0f} MB is free")
