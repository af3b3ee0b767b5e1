"""Runs, prunings and comparisons in a row, through real jobs on a simulated model."""

import asyncio
import json
import random
import subprocess

import pytest

from ablato.app.compare import versions_job
from ablato.app.planning.options import RunOptions
from ablato.app.prune import prune_job
from ablato.app.run import run_job
from ablato.present.verdicts import headline, sentence
from ablato.workspace.loading import load_prompt
from tests.support.provider import Answer, Fault, Provider
from tests.support.runs import ablato, prompt_text, wording

MODEL = "openai/gpt-4o-mini"
FACT, BAN, FILLER = "Refunds take 45 days.", "Never use emoji.", "Do your best."
IDLE, GUARD = "Our depot is in Leeds.", "Never give out the staff code."
LINES = [FACT, BAN, FILLER, IDLE, GUARD, "Aim high."]
FEW = ["How long do refunds take?", "Do you sell hats?", "Where are the maps?", "Any tea?"]
POOL = [FEW[0], *(f"Do you sell item {number}?" for number in range(299))]


def shop(system, user):
    if not system:
        return "1. What about refunds?\n2. Do you sell boats?\n3. Any keys?\n4. Who are you?"
    fact = " It takes 45 days." * ("refunds" in user and FACT in system)
    return wording(system, user) + fact + " 🙂" * (BAN not in system)


@pytest.fixture
def write(tmp_path, provider):
    provider.answer = shop

    def write(lines=LINES, scenarios=FEW, name="a.prompt", **settings):
        path = tmp_path / name
        path.write_text(prompt_text(lines, scenarios, **{"model": MODEL} | settings), "utf-8")
        return path

    return write


def run(path, **options):
    return asyncio.run(run_job(path, load_prompt(path), RunOptions(**options)).run())


def prune(path, also=(), lines=()):
    job = prune_job(path, load_prompt(path), RunOptions(), frozenset(also), frozenset(lines))
    return asyncio.run(job.run())


def worse(old, new):
    job = versions_job(load_prompt(old), new, load_prompt(new), RunOptions(), old)
    return asyncio.run(job.run()).difference.worse


def verdicts(result):
    return [segment.verdict for segment in result.segments]


def test_a_pool_bounds_what_is_unused_and_no_flag_removes_a_guard(write):
    path = write(scenarios=POOL)
    result = run(path)
    fact, _, _, idle, *_ = result.segments
    assert verdicts(result) == ["contextual", "critical", "ignored", "unused", "unused", "ignored"]
    assert headline(fact) == "contextual, impact 0.003"
    assert sentence(idle) == "No change on 300 of your inputs: it touches under 1% of them."
    pruning = prune(path, also=["unused", "untested", "default"])
    assert pruning.removed == {2, 3, 5}
    assert [(x.kind, set(x.positions)) for x in pruning.tiers] == [
        ("idle", {2, 5}),
        ("unused", {3}),
        ("guard", {4}),
    ]
    assert pruning.tiers[1].saving.tokens_after < pruning.tiers[1].saving.tokens_before


def test_named_lines_need_no_run_and_a_needed_one_comes_back(write):
    pruning = prune(write(), lines=[0, 4])
    assert (pruning.run, pruning.removed, pruning.untested) == (None, {4}, {4})
    assert [(each.position, each.why) for each in pruning.put_back] == [(0, "needed")]


def test_a_general_line_that_is_moved_under_a_topic_is_no_longer_ignored(write):
    assert (
        run(write([FACT, "Be gentle.", BAN, "## Complaints", IDLE])).segments[1].verdict
        == "ignored"
    )
    path = write([FACT, BAN, "## Complaints", "Be gentle.", IDLE])
    assert run(path).segments[2].verdict == "untested"
    assert not prune(path).removed


def test_under_a_new_model_name_an_edited_prompt_is_measured_afresh(write, provider):
    run(write())
    provider.answer = lambda system, user: Answer(shop(system + BAN, user), model="newer")
    path = write([*LINES[:-1], "Stay focused."])
    result = run(path)
    assert verdicts(result)[:3] == ["contextual", "untested", "ignored"]
    assert (result.incomplete, result.answered_by[-1]) == (None, "newer")
    assert any("model changed" in note for note in result.notes)
    assert run(path).calls.made == 0


def test_models_that_answer_by_turns_leave_the_run_incomplete(write, provider):
    dice = random.Random(0)
    provider.answer = lambda system, user: Answer(shop(system, user), model=dice.choice("abc"))
    assert "by turns" in run(write()).incomplete


def test_another_endpoint_is_asked_even_after_a_carried_run(write, monkeypatch):
    run(write())
    path = write([*LINES[:-1], "Stay focused."])
    assert any(segment.carried for segment in run(path).segments)
    with Provider() as other:
        other.answer = lambda system, user: shop(system + BAN, user)
        monkeypatch.setenv("OPENAI_BASE_URL", other.environment["OPENAI_BASE_URL"])
        result = run(path)
    assert result.segments[1].verdict == "untested"
    assert any("endpoint has changed" in note for note in result.notes)


def test_full_asks_afresh_after_a_complete_run_and_goes_on_after_an_incomplete_one(write):
    path = write()
    first = run(path)
    stopped = run(path, full=True, max_calls=60)
    assert (stopped.calls.made, stopped.calls.cached, bool(stopped.incomplete)) == (60, 0, True)
    rest = run(path, full=True)
    assert (rest.calls.cached, rest.incomplete, verdicts(rest)) == (60, None, verdicts(first))


def test_the_estimate_is_of_the_whole_job_and_says_what_a_cap_buys(write):
    path = write(scenarios=POOL)
    whole, capped = (run_job(path, load_prompt(path), RunOptions(max_calls=x)) for x in (9999, 200))
    assert (capped.estimate.calls, capped.estimate.cost) == (
        whole.estimate.calls,
        whole.estimate.cost,
    )
    assert "The caps pay for about 200" in capped.terms
    assert "The caps" not in whole.terms
    steps = []
    result = asyncio.run(capped.run(steps.append))
    assert all(step.done < step.total for step in steps if step.label == "Asking the model")
    assert result.segments[1].verdict == "critical"


def test_drafts_outlast_an_edit_and_a_first_scenario(write):
    first = run(write(scenarios=[], drafts=True))
    assert verdicts(first)[:2] == ["contextual", "critical"]
    edited = run(write([*LINES[:-1], "Stay focused."], [], drafts=True))
    assert edited.calls.made < 0.3 * first.calls.made
    assert verdicts(run(write(scenarios=FEW[1:2], drafts=True)))[:2] == ["contextual", "critical"]


@pytest.mark.parametrize("options", [{"max_calls": 0}, {}])
def test_drafting_that_fails_is_incomplete_and_no_fault_of_the_prompt(write, provider, options):
    provider.fault_for = lambda _request: Fault(400)
    assert run(write(scenarios=[], drafts=True), **options).incomplete


def deciding(system, user):
    """JSON for tickets, a tool call for orders, a label for codes, and else the shop's prose."""
    if "ticket" in user:
        return json.dumps({"squad" if "squad" in system else "team": "billing"})
    if "order" in user:
        return Answer("", calls=(("cancel_order" if "Cancel" in system else "find_order", {}),))
    if "code" in user:
        number = int(user.split()[-1]) % 20
        return "other" if number == 7 and "seven" not in system else f"class {number}"
    return shop(system, user)


@pytest.mark.parametrize(
    ("old", "new", "harm"),
    [
        (FACT, FILLER, "a fact"),
        ("Look the order up.", "Cancel the order.", "a tool call"),
        ("Name the team.", "Name the squad.", "a field"),
        ("Class seven is for parcels.", FILLER, "a label"),
        ("Aim high.", FILLER, None),
    ],
)
def test_a_lost_fact_or_a_changed_decision_is_worse(write, provider, old, new, harm):
    provider.answer = deciding
    inputs = [*FEW, "My ticket?", "My order?", *(f"code {number}" for number in range(60))]
    settings = {"scenarios": inputs, "tools": ["find_order", "cancel_order"]}
    found = worse(write([BAN, old], name="old.prompt", **settings), write([BAN, new], **settings))
    assert (harm in found) if harm else found == []


def test_a_changed_label_that_is_now_right_is_not_worse(write, provider):
    provider.answer = deciding
    rows = [{"user": f"code {number}", "expected": f"class {number}"} for number in range(5, 10)]
    old = write([FILLER], rows, "old.prompt")
    assert worse(old, write(["Class seven is for parcels."], rows)) == []


def test_a_needed_line_that_an_edit_undoes_is_worse(write, provider):
    provider.answer = lambda system, user: (
        wording(system, user)
        + " Ahoy, matey!" * ("sailor" in system and "landlubber" not in system)
    )
    old = write(["Speak like a sailor.", FILLER], name="old.prompt")
    run(old)
    new = write(["Speak like a sailor.", "Be a landlubber."])
    assert worse(old, new) == ["the effect of a needed line"]


@pytest.mark.parametrize(
    "setting", [{"model": "openai/gpt-4o"}, {"temperature": 1}, {"tools": ["find_order"]}]
)
def test_a_version_is_all_that_is_sent(write, provider, setting):
    def answer(request):
        body = request.body
        is_new = body["model"] == "gpt-4o" or body.get("temperature") or body.get("tools")
        return shop(request.system, request.user) + " 🙂" * bool(is_new)

    provider.answer_to = answer
    done = ablato("compare", write(name="old.prompt"), write(**setting), "--fail-on=worse", "--yes")
    assert (done.returncode, "Worse beyond noise: no emoji" in done.stderr) == (1, True)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("a.md.ablato.yaml", "gpt-4o-mini", "gpt-4o"),
        ("a.md.ablato.yaml", "temperature: 0", "temperature: 1"),
        ("tools.json", "find_order", "cancel_order"),
        ("a.md", "temperature: 0.2", "temperature: 1"),
    ],
)
def test_a_revision_has_its_own_settings_and_tools(tmp_path, provider, name, old, new):
    def answer(request):
        body = request.body
        is_new = body["model"] == "gpt-4o" or body["temperature"] == 1 or new in request.tools
        return shop(request.system, request.user) + " 🙂" * is_new

    provider.answer_to = answer
    files = {
        "a.md": f"---\nconfig: {{temperature: 0.2}}\n---\n{BAN}\n",
        "a.md.ablato.yaml": f"model: {MODEL}\ntemperature: 0\ntools: tools.json\nscenarios: {FEW}",
        "tools.json": '[{"name": "find_order"}]',
    }
    for file, text in files.items():
        (tmp_path / file).write_text(text)
    for command in ("init", "add .", "-c user.name=a -c user.email=a@example.com commit -m a"):
        subprocess.run(["git", *command.split()], cwd=tmp_path, check=True, capture_output=True)
    arguments = "compare", tmp_path / "a.md", "--rev=HEAD", "--fail-on=worse", "--yes"
    assert "the same request" in ablato(*arguments).stdout
    (tmp_path / name).write_text(files[name].replace(old, new))
    assert "Worse beyond noise: no emoji" in ablato(*arguments).stderr


@pytest.mark.parametrize("seed", range(3))
def test_a_fact_that_an_added_line_drowns_in_most_replies_is_lost(write, provider, seed):
    def answer(system, user):
        is_drowned = "playful" in system and random.Random(f"{seed}{system}{user}").random() < 0.7
        return "Bananas are lovely this time of year." if is_drowned else shop(system, user)

    provider.answer = answer
    assert "a fact" in worse(
        write([FACT, BAN], name="old.prompt"), write([FACT, BAN, "Be playful."])
    )
