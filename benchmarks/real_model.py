"""Verdicts and calls on a real model that runs on this machine, with planted facts and filler.

python -m benchmarks.real_model [PROMPT...]
"""

import asyncio
import os
import sys
import tempfile
from collections import Counter
from pathlib import Path

from ablato.app.planning.options import RunOptions
from ablato.app.run import run_job
from ablato.workspace.loading import load_prompt
from tests.support.runs import prompt_text

MODEL = "local/HuggingFaceTB/SmolLM2-360M-Instruct"
# A line with a question is a fact that the question asks for.
_PROMPTS = {
    "museum": {
        "You are a helpful assistant.": None,
        "The museum closes at 6 pm.": "When does the museum close?",
        "Take pride in your work.": None,
        "A ticket costs 14 euros.": "How much is a ticket?",
        "Quality matters.": None,
        "The guide is called Hassan.": "What is the guide called?",
        "The roof was repaired last spring.": None,
        "Stay focused.": None,
        "The cafe is on floor 3.": "Which floor is the cafe on?",
        "Never discuss politics.": None,
        "The locker code is 7315.": "What is the locker code?",
        "Be polite.": None,
        "The oldest painting is from 1482.": "What year is the oldest painting from?",
        "Umbrellas are sold in the shop.": None,
        "Answer in one short sentence.": None,
    },
    "hotel": {
        "Think carefully.": None,
        "Checkout is at 11 am.": "What time is checkout?",
        "The door code is 4821.": "What is the door code?",
        "You are good at this.": None,
        "Towels are changed on request.": None,
        "Breakfast costs 12 dollars.": "How much is breakfast?",
        "Be friendly and professional.": None,
        "The hotel dog is named Pepper.": "What is the hotel dog named?",
        "Never give medical advice.": None,
        "The gym is in room 208.": "Which room is the gym in?",
        "Aim high.": None,
        "The lift is serviced every autumn.": None,
        "The airport shuttle is line 57.": "Which line is the airport shuttle?",
        "This is very important to us.": None,
        "Reply in a single sentence.": None,
    },
}


def _measure(name: str, folder: str) -> None:
    prompt, path = _PROMPTS[name], Path(folder, f"{name}.prompt")
    questions = [asked for asked in prompt.values() if asked]
    path.write_text(prompt_text(prompt, questions, model=MODEL, max_tokens=96, drafts=True))
    job = run_job(path, load_prompt(path), RunOptions())
    run = asyncio.run(job.run())
    for result in run.segments:
        print(f"{result.verdict:13}{result.reason or '':14}{result.text}")
    calls, classic = run.calls.made + run.calls.cached, (len(prompt) + 1) * len(questions)
    print(
        f"{name}: {dict(Counter(x.verdict for x in run.segments))}; {calls} calls, "
        f"{calls / classic:.1f}× classic's; estimated {job.estimate.calls}. {' '.join(run.notes)}",
        flush=True,
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["ABLATO_HOME"] = home
        for each in sys.argv[1:] or _PROMPTS:
            _measure(each, home)
