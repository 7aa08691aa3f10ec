"""What every layer stands on: files, paths, time, memos and threads. Thin clients import parts of it."""
