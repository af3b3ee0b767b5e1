"""Measures a prompt against a simulated model, in this process or through the command."""

import asyncio
import io
import json
import os
import random
import subprocess
import sys
from contextlib import chdir
from unittest.mock import patch

import pytest

from ablato.__main__ import main
from ablato.chat import Reply, ToolCall
from ablato.measure.features.distance import TfidfSpace
from ablato.measure.policy import Design
from ablato.prompt import parse
from ablato.subjects.asking import Asker
from ablato.subjects.experiments import measure_prompt
from tests.support.provider import Answer

_PADDING = (
    ("Voici", "Voilà", "Je note", "Retenons"),
    ("une idée", "une piste", "un conseil", "une option"),
    ("simple", "utile", "agréable", "pratique"),
    ("pour ce soir", "pour commencer", "à essayer", "qui plaît"),
)


def prompt_text(lines, scenarios, **settings):
    """Without drafts unless asked for: few simulated models can write any."""
    settings = {"scenarios": scenarios, "drafts": False, **settings}
    front_matter = json.dumps({"ablato": settings}, ensure_ascii=False)
    return f"---\n{front_matter}\n---\n" + "\n".join(lines) + "\n"


def wording(system, user):
    """A sentence that any change of the prompt rerolls, as a real model's is."""
    choose = random.Random(system + user).choice
    return f"{user.rstrip(' ?.')} : {' '.join(map(choose, _PADDING))}."


async def measure_text(
    text, answer, method="controlled", name="test.prompt", focus=None, thorough=False, shuffle=None
):
    """`answer(system, user)` gives text, a Reply, an Answer, or None for a failed call."""

    stored = {}

    async def ask(request):
        if shuffle:
            await asyncio.sleep(shuffle.random() / 100)
        system = "".join(each.text for each in request.messages if each.role == "system")
        if request not in stored:
            stored[request] = answer(system, request.messages[-1].text)
        reply = stored[request]
        if isinstance(reply, Answer):
            calls = (ToolCall(name, json.dumps(given)) for name, given in reply.calls)
            return Reply(reply.text, reply.truncated, tuple(calls))
        return Reply(reply) if isinstance(reply, str) else reply

    asker = Asker(parse(text, name), 256, ask)
    return await measure_prompt(Design(method, thorough, focus), asker, TfidfSpace.fit)


async def results_by_text(text, answer, **options):
    return {each.text: each for each in (await measure_text(text, answer, **options)).segments}


def ablato(*arguments, stdin="", cwd=None, **environment):
    """Runs the command in this process, which saves the seconds that its imports take."""
    out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True) for _ in range(2))
    argv = ["ablato", *map(str, arguments)]
    with (
        chdir(cwd or "."),
        patch.dict(os.environ, environment),
        patch.multiple(sys, argv=argv, stdin=io.StringIO(stdin), stdout=out, stderr=err),
        pytest.raises(SystemExit) as ended,
    ):
        main()
    out, err = (io.TextIOWrapper(io.BytesIO(x.buffer.getvalue()), "utf-8") for x in (out, err))
    return subprocess.CompletedProcess(argv, ended.value.code, out.read(), err.read())


def ablato_process(*arguments, stdin="", cwd=None, **environment):
    """For what only a process of its own can show."""
    return subprocess.run(
        [sys.executable, "-m", "ablato", *map(str, arguments)],
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        cwd=cwd,
        env=os.environ | environment,
        check=False,
    )


def ablato_json(*arguments, run=ablato, **options):
    done = run(*arguments, "--format", "json", **options)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)
