"""Made-up runs, for tests of what is shown rather than of what is measured."""

from ablato.results import METHOD_VERSION, Calls, RunResult, SegmentResult


def made_up_run(prompt, *outcomes):
    """One outcome a segment: a verdict, or the fields of its result."""
    fields = [{"verdict": each} if isinstance(each, str) else each for each in outcomes]
    return RunResult(
        prompt_text=prompt.text,
        setup=prompt.setup,
        model="local/tiny",
        method="controlled",
        embeddings="tfidf",
        scenarios=("hours", "refund"),
        segments=tuple(
            SegmentResult(segment.text, segment.start, segment.end, **each).at(segment)
            for segment, each in zip(prompt.segments, fields, strict=True)
        ),
        calls=Calls(),
        cost=0.0,
        finished_at="2026-03-04T10:00:00+00:00",
        method_version=METHOD_VERSION,
    )


def twin_of(position):
    return {"verdict": "redundant", "partners": (position,)}
