import json

import pytest

from ablato.workspace.history import logged_runs
from ablato.workspace.loading import load_prompt, settings_path
from tests.support.provider import Fault
from tests.support.runs import ablato, ablato_json, prompt_text

MODEL = "openai/gpt-4o-mini"
DRAFTS = "Sure! Here you go:\n\n1. Is aspirin safe?\n2. hello\n3. What dose: 1 or 2?\n\nEnjoy!"
WANTED = ["Is aspirin safe?", "What dose: 1 or 2?"]


@pytest.fixture
def path(tmp_path, provider):
    provider.answer = lambda system, user: DRAFTS
    path = tmp_path / "a.prompt"
    path.write_text(prompt_text(["Be kind.", "Never give advice."], ["Hello!"], model=MODEL))
    return path


def saved(path):
    prompt = load_prompt(path)
    assert prompt.problems == ()
    return [x for x in prompt.settings.scenarios if x.name.startswith("model-written: ")]


@pytest.mark.parametrize(
    ("answer", "expected"),
    [("", []), ("n\n", []), ("y\n", WANTED), ("2\n", WANTED[1:]), ("3\n1\n", WANTED[:1])],
)
def test_drafts_are_shown_and_saved_only_on_a_yes_for_them(path, answer, expected):
    done = ablato("suggest", path, "--yes", stdin=answer)
    assert done.returncode == 0, done.stderr
    assert "Never give advice.\n  1. Is aspirin safe?\n  2. What dose" in done.stdout
    assert [each.user for each in saved(path)] == expected


def test_write_saves_what_was_reviewed_at_no_further_cost(path, provider):
    shown = ablato_json("suggest", path, "--yes", stdin="y\n")
    assert (shown["written"], saved(path)) == (None, [])
    assert shown["drafts"][0]["segment"] == {
        "text": "Never give advice.",
        "line": 5,
        "file": None,
        "part": "message",
    }
    written = ablato_json("suggest", path, "--write")
    assert (written["drafts"], written["written"]) == (shown["drafts"], str(path))
    assert ([each.user for each in saved(path)], len(provider.requests)) == (WANTED, 1)
    assert logged_runs()[0].entry.kind == "suggest"


@pytest.mark.parametrize(
    ("flags", "code"),
    [(["--write"], 2), (["--yes", "--max-calls", "0"], 1), (["--yes", "--max-cost", "0"], 1)],
)
def test_no_draft_is_asked_for_without_consent_or_beyond_a_cap(path, provider, flags, code):
    assert (ablato("suggest", path, *flags).returncode, provider.requests) == (code, [])


def test_a_failed_call_is_reported_and_the_other_drafts_still_come(path, provider):
    path.write_text(path.read_text() + "If asked about tea, recommend mint.\n")
    provider.fault_for = lambda request: Fault(400) if "is: If asked" in request.user else None
    done = ablato("suggest", path, "--yes", "--write")
    assert (done.returncode, len(saved(path))) == (1, 2)
    assert "1 call failed" in done.stderr


def test_after_a_run_the_drafts_aim_at_what_it_left_untested(shop_prompt, provider):
    shop_prompt.write_text(shop_prompt.read_text() + "Parking costs 4 euros at Gate 9.\n")
    ablato_json("run", shop_prompt, "--yes")
    provider.answer = lambda system, user: "What does parking cost at Gate 9?"
    (draft,) = ablato_json("suggest", shop_prompt, "--yes")["drafts"]
    assert draft["segment"]["text"] == "Parking costs 4 euros at Gate 9."


def test_with_nothing_to_aim_at_no_call_is_made(path, provider):
    path.write_text(prompt_text(["Be kind."], ["Hello!"], model=MODEL))
    assert (ablato_json("suggest", path)["drafts"], provider.requests) == ([], [])


def test_a_template_without_scenarios_gets_drafts_that_reach_its_blocks(path, provider):
    path.write_text('{{#if vip}}\nOffer a gift.\n{{/if}}\n{{role "user"}}\nHelp with: {{q}}\n')
    rows = [{"vars": {"q": "Hats?", "vip": False}}, {"q": "Maps?", "vip": True, "model": "a/b"}]

    def answer(system, user):
        if "is: Offer a gift." not in user:
            return "1. Any tea?"
        return f"```json\n{json.dumps(rows, indent=2)}\n```"

    provider.answer = answer
    result = ablato_json("suggest", path, "--model", MODEL, "--yes", "--write")
    assert result["written"] == str(settings_path(path))
    assert [(each.user, each.vars) for each in saved(path)] == [
        (None, {"q": "Any tea?"}),
        (None, {"vip": True, "q": "Maps?"}),
    ]


def test_drafting_sends_no_key_comment_or_front_matter(path, provider):
    key = "sk-ant-" + "a1B2" * 10
    path.write_text(
        f"---\nowner: private-one\nablato: {{model: {MODEL}, scenarios: [Use {key}]}}\n---\n"
        f"{{{{! private-two }}}}\nNever share {{{{! private-three }}}} the key {key} with anyone.\n"
    )
    ablato_json("suggest", path, "--yes")
    sent = json.dumps([request.body for request in provider.requests])
    assert "Never share" in sent
    assert "a1B2" not in sent
    assert "private-" not in sent


def test_a_reply_adds_inputs_and_nothing_else(path, provider):
    before = load_prompt(path).settings
    entries = [
        {"user": "Never give advice"},
        {"user": "Hi\x1b[2J\x9b\n---\nmodel: a/b", "rules": [{"contains": "x"}], "name": "mine"},
    ]
    provider.answer = lambda system, user: "\n".join(map(json.dumps, entries))
    done = ablato("suggest", path, "--yes", "--write")
    assert "1. Hi --- model: a/b\n" in done.stdout
    (draft,) = saved(path)
    assert (draft.user, draft.rules) == ("Hi\n---\nmodel: a/b", ())
    assert load_prompt(path).settings.model == before.model
