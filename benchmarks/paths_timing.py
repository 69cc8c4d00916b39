"""Timing for the path benchmarks."""

import statistics
import time


def timed(work):
    """The processor seconds that `work` takes, and its result."""
    began = time.process_time()
    result = work()
    return time.process_time() - began, result


def report(what, ours, peer, unit):
    """Times from the same rounds, as medians, with the median and range of their ratios."""
    scale = {"s": 1, "ms": 1e3, "µs": 1e6}[unit]
    ratios = [theirs / own for own, theirs in zip(ours, peer, strict=True)]
    print(
        f"  {what}: {statistics.median(ours) * scale:,.2f} {unit}, "
        f"peer {statistics.median(peer) * scale:,.2f} {unit}: "
        f"{statistics.median(ratios):.1f}× ({min(ratios):.1f} to {max(ratios):.1f})",
        flush=True,
    )
