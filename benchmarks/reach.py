"""Which real lines would fade if the replies showed nothing of them. The labels are a model's.

python -m benchmarks.reach CORPUS
"""

import csv
import hashlib
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from ablato.prompt import Prompt, parse
from ablato.subjects.reach import why_untested
from ablato.workspace.loading import load_prompt
from benchmarks.reading import restored

_LABELS = Path(__file__).parent / "labels"


def _labels(name: str) -> dict[str, str]:
    with (_LABELS / name).open(encoding="utf-8") as file:
        return {row["digest"]: row["label"] for row in csv.DictReader(file, delimiter="\t")}


def _fades(prompt: Prompt, position: int) -> bool:
    return not (prompt.segments[position].rules or why_untested(prompt, position))


def main(corpus: Path) -> None:
    labels = _labels("held_out.tsv") | _labels("general.tsv")
    totals, alone, in_place = Counter[str](), Counter[str](), Counter[str]()
    with TemporaryDirectory() as folder:
        for path in restored(corpus / "prompts", Path(folder, "prompts")):
            prompt = load_prompt(path).with_scenarios(())
            for position, segment in enumerate(prompt.segments):
                digest = hashlib.sha256(segment.text.encode()).hexdigest()[:16]
                if label := labels.pop(digest, None):
                    by_itself = parse(segment.text)
                    totals[label] += 1
                    alone[label] += any(
                        _fades(by_itself, x) for x in range(len(by_itself.segments))
                    )
                    in_place[label] += _fades(prompt, position)
                totals["every segment"] += 1
                in_place["every segment"] += _fades(prompt, position)
    for label, total in totals.most_common():
        print(f"{label}: of {total}, {in_place[label]} fade in place, and {alone[label]} alone")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
