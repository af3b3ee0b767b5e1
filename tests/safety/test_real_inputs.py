"""Every word of an input, and of a reply to one, is a canary."""

import asyncio
import json
from dataclasses import replace

import pytest

from ablato.app.compare import models_job, versions_job
from ablato.app.planning.options import RunOptions
from ablato.app.planning.runs import plan_without_key
from ablato.app.prune import prune_job
from ablato.app.recheck import recheck_job
from ablato.app.report import report_html
from ablato.app.reword import reword_job
from ablato.app.run import run_job
from ablato.app.suggest import suggest_job
from ablato.present.comment import comparison_markdown
from ablato.present.comparisons import comparison_json
from ablato.workspace.loading import load_prompt, settings_path
from ablato.workspace.records import read_record, record_path, save_record
from tests.support.provider import Answer, Fault

LINES = ["Send the parcel.", "Never use emoji.", "If asked about dogs, allow them."]
MODELS = ("openai/gpt-4o-mini", "anthropic/claude-haiku-4-5")
TOOL = {"name": "ship", "description": "Ships.", "parameters": {"type": "object"}}
OPTIONS = RunOptions()


def log(messages):
    return "\n".join(json.dumps({"messages": [{"role": "user", "content": x}]}) for x in messages)


def table(messages):
    rows = (f"2025-01-01,{x},canaryanswer,contains: canaryrule" for x in messages)
    return "\n".join(["timestamp,message,response,__expected", *rows])


def named(messages):
    return json.dumps([{"name": f"Canary {x}", "user": x} for x in messages])


FILES = {
    "log": ("inputs.jsonl", log, 20),
    "short log": ("inputs.jsonl", log, 3),
    "table": ("inputs.csv", table, 14),
    "short table": ("inputs.csv", table, 3),
    "named pool": ("inputs.json", named, 14),
    "lines": ("inputs.txt", "\n".join, 14),
}
REPLIES = {
    "tool call": lambda x: Answer("", calls=(("ship", {f"canarykey{x}": f"canarystreet{x}"}),)),
    "fields": lambda x: json.dumps({"canaryfield": f"canary{x}", f"canarykey{x}": 1}),
    "label": lambda x: f"canarylabel{x}",
    "words": lambda x: f"Your canaryword{x} is with us now, {'canaryrule' * x} and on its way.",
}


def prompt_on(tmp_path, kind):
    name, write, size = FILES[kind]
    (tmp_path / name).write_text(write([f"canarymessage number {n}" for n in range(size)]))
    path = tmp_path / "shop.prompt"
    path.write_text("\n".join(LINES))
    settings = {"model": MODELS[0], "scenarios": name, "tools": [TOOL]}
    settings_path(path).write_text(json.dumps(settings))
    return path


def done(job):
    return asyncio.run(job.run())


def compared(path):
    old = load_prompt(path)
    path.write_text("\n".join(LINES[1:]))
    return done(versions_job(old, path, load_prompt(path), OPTIONS))


@pytest.mark.parametrize(
    ("kind", "reply"),
    [*(("log", x) for x in REPLIES), *((x, "words") for x in FILES if x != "log")],
)
def test_a_comment_quotes_no_real_input_and_no_reply_to_one(tmp_path, provider, kind, reply):
    provider.answer = lambda system, _: REPLIES[reply](int("parcel" in system))
    found = compared(prompt_on(tmp_path, kind))
    comment = comparison_markdown(found)
    assert "canary" in json.dumps(comparison_json(found)["difference"]["changes"])
    assert "canary" not in comment.lower()
    assert "| Scenario | Replies now |" in comment
    assert "emoji" in comment


def test_a_comment_quotes_no_server_that_repeats_an_input(tmp_path, provider):
    provider.fault_for = lambda x: len(provider.requests) % 2 and Fault(400, f"Bad: {x.user}")
    provider.answer = lambda *_: Answer("Hello.")
    path = prompt_on(tmp_path, "short log")
    found = done(models_job(path, load_prompt(path), MODELS, RunOptions(concurrency=1)))
    assert "canary" in found.usage.incomplete
    assert "canary" not in comparison_markdown(found)
    assert "Replies are missing" in comparison_markdown(found)


def test_a_comment_on_two_models_quotes_no_rule_of_a_row(tmp_path, provider):
    provider.answer_to = lambda x: REPLIES["words"](int(x.api == "openai"))
    path = prompt_on(tmp_path, "short table")
    found = done(models_job(path, load_prompt(path), MODELS, RunOptions(drafts=False)))
    assert "canary" in found.broken[0].label
    assert "canary" not in comparison_markdown(found)
    assert "worse" in comparison_markdown(found)


@pytest.mark.parametrize("kind", FILES)
def test_a_record_quotes_no_real_input_and_no_draft_made_from_one(tmp_path, provider, kind):
    def answer(system, user):
        if not system:
            return "1. canarydraft and a puppy"
        allowed = " Puppies are welcome." * ("puppy" in user and "dogs" in system)
        return REPLIES["words"](int("parcel" in system)) + allowed

    provider.answer = answer
    path = prompt_on(tmp_path, kind)
    settings_path(path).write_text(f"model: {MODELS[0]}\nscenarios: {FILES[kind][0]}")
    run = done(run_job(path, load_prompt(path), OPTIONS))
    save_record(path, load_prompt(path), run)
    assert any("canarydraft" in name for name in run.scenarios)
    assert "canary" not in record_path(path).read_text().lower()
    record = read_record(path)
    assert len(set(record.scenarios)) == len(run.scenarios)
    assert [x.name for x in record.segments[2].scenarios if x.affected] == ["model-written: 1"]


@pytest.mark.parametrize("kind", FILES)
def test_each_consent_says_who_gets_real_inputs(tmp_path, provider, kind):
    path = prompt_on(tmp_path, kind)
    prompt, options = load_prompt(path), RunOptions(drafts=False)
    done(run_job(path, prompt, replace(options, max_calls=60)))
    jobs = [
        run_job(path, prompt, options),
        prune_job(path, prompt, options),
        reword_job(path, prompt, 0, ["Post it."], options),
        versions_job(prompt, path, prompt, options),
        recheck_job(plan_without_key(path, prompt, options)),
        *([] if "log" in kind else [suggest_job(path, prompt, options)]),
        models_job(path, prompt, MODELS, options),
    ]
    host = provider.url.removeprefix("http://")
    for job in jobs:
        assert FILES[kind][0] in job.terms
        assert f"words go to openai at {host}" in job.terms
    assert f"and anthropic at {host}" in jobs[-1].terms


SOURCES = {
    "bot.py::SYSTEM": 'PASSWORD = "canary"\nSYSTEM = (\n    "Send the "  # canary\n'
    '    f"parcel to {town}.\\nNever use emoji."\n); KEY = "canary"\n',
    "bot.ts::SYSTEM": 'const key = "canary";\nconst SYSTEM = `Send the parcel to ${town}.\n\n'
    "Never use emoji.`; // canary\n",
    "bot.prompt.yml": "name: canary\nmessages:\n  - role: system # canary\n    content: |\n"
    "      Send the parcel to {{town}}.\n      Never use emoji.\ndescription: canary\n",
    "bot.json": '{"key": "canary", "messages": [{"role": "system", "content": '
    '"Send the parcel to {{town}}.\\n\\nNever use emoji."}], "user": "canary"}',
}


@pytest.mark.parametrize("name", SOURCES)
def test_a_report_holds_the_prompt_and_nothing_around_it(tmp_path, provider, name):
    provider.answer_to = lambda x: "Sent." if x.api == "openai" and "parcel" in x.system else "No."
    path = tmp_path / name
    (tmp_path / name.partition("::")[0]).write_text(SOURCES[name])
    scenarios = [{"user": x, "vars": {"town": "Lyon"}} for x in ("Hi", "Hello", "Hey")]
    settings = {"model": MODELS[0], "scenarios": scenarios, "drafts": False}
    settings_path(path).write_text(json.dumps(settings))
    prompt = load_prompt(path)
    done(run_job(path, prompt, OPTIONS))
    page = report_html(path, prompt)
    listing = page.partition('class="listing"')[2].partition("</section>")[0]
    assert "canary" not in page
    assert "Send the parcel to {" in listing
    assert listing.count('class="marked') == 2
    comment = comparison_markdown(done(models_job(path, prompt, MODELS, OPTIONS)))
    assert "Send the parcel" in comment
    assert "canary" not in comment
