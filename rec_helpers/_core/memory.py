"""Say how much memory is free, and refuse a model whose square matrices cannot fit in it."""

import os

import psutil


def free_memory() -> float:
    """Return the bytes that this process may still take."""
    process = psutil.Process()
    used, limits = process.memory_info(), [psutil.virtual_memory().available]
    # JupyterHub and Binder state a container's share in $MEM_LIMIT; psutil sees the whole host.
    if (share := os.environ.get("MEM_LIMIT", "")).isdigit():
        limits.append(int(share) - used.rss)
    # `ulimit -v` limits the address space. psutil can read that on Linux only.
    if psutil.LINUX and (space := process.rlimit(psutil.RLIMIT_AS)[0]) != psutil.RLIM_INFINITY:
        limits.append(space - used.vms)
    return max(0, min(limits))


def check_memory(model: str, count: int, side: str, matrices: int, remedy: str) -> None:
    """Require room for that many `count` × `count` matrices. `side` is "user" or "item"."""
    matrix, free = 8 * count**2, free_memory()
    if matrices * matrix > free:
        raise ValueError(
            f"{model} compares every {side} with every other. For {count:,} {side}s that takes "
            f"{matrices} matrices of {matrix / 1e9:.1f} GB each, and {free / 1e9:.1f} GB of "
            f"memory is free. {remedy}"
        )
