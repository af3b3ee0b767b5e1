"""Brings a run that a release stored to today's shape, once, as it is loaded."""

import re
from typing import Any

from ablato.prompt.hashing import IMPORT_MARK
from ablato.text.lines import LineIndex

_IMPORT = re.compile(IMPORT_MARK.format("(.+?)"))


def upgraded_run(run: dict[str, Any]) -> dict[str, Any]:
    """Segments had no location: imports were joined to the prompt's text, each under a mark."""
    if "imports" in run:
        return run
    joined = run["prompt_text"]
    marks = list(_IMPORT.finditer(joined))
    own, *imports = _IMPORT.split(joined)[::2]
    files = [
        (None, 0, own),
        *((x[1], x.end(), text) for x, text in zip(marks, imports, strict=True)),
    ]
    lines = {file: LineIndex(text) for file, _, text in files}

    def located(segment: dict[str, Any]) -> dict[str, Any]:
        file, offset, _ = next(x for x in reversed(files) if x[1] <= segment["start"])
        start, end = segment["start"] - offset, segment["end"] - offset
        slot = ["import", file] if file else []
        line = lines[file].line(start)
        return segment | {"start": start, "end": end, "line": line, "file": file, "slot": slot}

    segments = list(map(located, run["segments"]))
    return run | {"prompt_text": own, "imports": imports, "segments": segments}
