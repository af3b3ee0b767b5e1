"""Draws rules at random from whole prompts, for a reader to label as true or false.

python -m benchmarks.false_rules FOLDER COUNT
"""

import random
import sys
from pathlib import Path

from ablato.prompt import parse
from ablato.text.lines import LineIndex


def main(folder: Path, count: int) -> None:
    # By wording, since collections of prompts share many sentences.
    found: dict[tuple[str, str], str] = {}
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    for path in files:
        prompt = parse(path.read_text("utf-8"), path.name)
        for segment in prompt.segments:
            place = f"{path}:{LineIndex(prompt.text).line(segment.start)}" if segment.rules else ""
            for rule in segment.rules:
                found.setdefault((" ".join(segment.text.split()), rule.description), place)
    print(f"{len(found)} different rules in {len(files)} files")
    drawn = random.Random(0).sample(sorted(found), min(count, len(found)))
    for number, (text, rule) in enumerate(sorted(drawn, key=found.__getitem__), 1):
        print(f"{number}. {found[text, rule]}\n   {text[:300]}\n   {rule}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
