"""Describe a fault in slated itself."""

import os
import traceback


def describe_fault(error: BaseException) -> str:
    """Where it happened, but not its message, which could quote a transcript."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    frames = traceback.extract_tb(error.__traceback__)[-3:]
    where = " < ".join(f"{os.path.basename(frame.filename)}:{frame.lineno}" for frame in reversed(frames))
    return f"a fault in slated ({type(error).__name__} at {where})"
