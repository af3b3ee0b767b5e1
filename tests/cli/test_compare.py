import json
import subprocess

import pytest

from ablato.workspace.history import current_runs, logged_runs
from tests.cli.conftest import LINES, SCENARIOS, shop
from tests.support.provider import Fault
from tests.support.runs import ablato, ablato_json, prompt_text

MODELS = ("--models", "openai/gpt-4o-mini", "anthropic/claude-haiku-5-5")


@pytest.fixture
def old(shop_prompt):
    """The same lines, with no settings."""
    path = shop_prompt.with_name("old.txt")
    path.write_text("\n".join(LINES))
    return path


@pytest.fixture
def git(tmp_path):
    def run(*arguments):
        author = ("-c", "user.name=Test", "-c", "user.email=test@example.com")
        subprocess.run(["git", *author, *arguments], cwd=tmp_path, check=True, capture_output=True)

    run("init")
    return run


def edit(path, before, after):
    path.write_text(path.read_text().replace(before, after))


def changed_in(difference):
    return [each["name"] for each in difference["scenarios"] if each["changes"]]


def test_filler_is_no_change_and_a_second_look_is_free(old, shop_prompt, provider):
    edit(shop_prompt, "Do your best.", "Take a deep breath. This matters to us.")
    first = ablato_json("compare", old, shop_prompt, "--yes")
    assert first["difference"]["changes"] == []
    assert first["calls"]["made"] == len(provider.requests)
    again = ablato("compare", old, shop_prompt, OPENAI_API_KEY="")
    assert "No change beyond noise" in again.stdout
    assert first["calls"]["made"] == len(provider.requests)
    assert {each.entry.kind for each in logged_runs()} == {"compare"}


def test_a_dropped_rule_is_still_checked_and_fails(old, shop_prompt):
    edit(shop_prompt, "Never use emoji.", "")
    done = ablato("compare", old, shop_prompt, stdin="y\n")
    assert done.returncode == 0
    assert "no emoji 100% 0% worse" in " ".join(done.stdout.split())


def test_a_bare_copy_takes_the_settings_of_the_original(old, shop_prompt):
    copy = shop_prompt.with_name("copy.prompt")
    copy.write_text(LINES[0])
    done = ablato("compare", shop_prompt, copy, "--yes")
    assert "no emoji 100% 0% worse" in " ".join(done.stdout.split())
    assert (
        "has no scenarios"
        in ablato("compare", old, copy, "--model", "ollama/a", "--no-drafts").stderr
    )
    copy.write_text("---\nablato: {scenarios: gone.yaml}\n---\nHello.")
    assert "gone.yaml" in ablato("compare", shop_prompt, copy, "--yes").stderr


def test_the_new_settings_choose_the_rules(old, shop_prompt):
    old.write_text(prompt_text(LINES, "gone.yaml", model="ollama/a", rules=[{"max_words": 1}]))
    settings = {"ignore_rules": ["no_emoji"], "rules": [{"contains": "days"}], "model": "ollama/b"}
    shop_prompt.write_text(prompt_text(LINES[:2], SCENARIOS, **settings))
    found = ablato_json("compare", old, shop_prompt)
    assert [(each["kind"], each["changed"]) for each in found["difference"]["rules"]] == [
        ("contains", False)
    ]


def test_a_revision_is_read_in_its_encoding_and_with_its_own_partials(shop_prompt, git, tmp_path):
    path = tmp_path / "my prompts" / "-shop.prompt"
    path.parent.mkdir()
    path.write_text(shop_prompt.read_text().replace(LINES[0], "{{> facts}}"), "utf-16")
    (tmp_path / "_facts.prompt").write_text(LINES[0], newline="\r\n")
    git("add", ".")
    git("commit", "-m", "First")
    assert ablato_json("compare", path, "--rev", "HEAD")["identical"]
    (tmp_path / "_facts.prompt").write_text("Refunds are slow.")
    found = ablato_json("compare", path, "--rev", "HEAD", "--yes")
    assert changed_in(found["difference"]) == ["How long do refunds take?"]


def test_an_empty_old_version_shows_what_the_whole_prompt_does(old, shop_prompt):
    old.write_text("")
    (rule,) = ablato_json("compare", old, shop_prompt, "--yes")["difference"]["rules"]
    assert (rule["before"], rule["after"], rule["changed"]) == (0, 1, True)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ((), "Give one of these"),
        (("old.txt", "--rev", "HEAD"), "Give one of these"),
        (("--rev=--output=leak",), "is no revision"),
        (("--rev", "nowhere"), "knows no revision"),
        (("--rev", "^HEAD"), "knows no revision"),
        (("--rev", "HEAD"), "is no file in HEAD"),
        (("shop.prompt", "--method", "classic"), "Leave out --method"),
        (("--models", "ollama/a", "ollama/a"), "twice"),
        ((*MODELS, "--model", "ollama/a"), "Leave out one"),
        ((*MODELS, "--yes"), "ANTHROPIC_API_KEY"),
        (("--models", "ollama/a", "openai/gpt-4o-mini"), "Pass --yes"),
    ],
)
def test_a_mistake_costs_nothing(old, git, provider, arguments, said):
    git("commit", "--allow-empty", "-m", "First")
    done = ablato("compare", "shop.prompt", *arguments, cwd=old.parent, ANTHROPIC_API_KEY="")
    assert (done.returncode, provider.requests) == (2, [])
    assert said in done.stderr


def test_a_capped_comparison_claims_nothing(old, shop_prompt, provider):
    edit(shop_prompt, "45", "30")
    done = ablato("compare", old, shop_prompt, "--yes", "--max-calls", 40, "--format", "json")
    assert (done.returncode, len(provider.requests)) == (1, 40)
    assert json.loads(done.stdout)["difference"] is None


@pytest.fixture
def two_models(shop_prompt, provider):
    """The second knows how long refunds take without being told, and never uses emoji."""

    def answer(system, user):
        if provider.requests[-1].api == "anthropic":
            return shop(f"{system} 45 emoji", user)
        return shop(system, user)

    provider.answer = answer
    return ("compare", shop_prompt, *MODELS, "--yes")


def test_lines_that_one_model_alone_needs(two_models, shop_prompt):
    found = ablato_json(*two_models)
    assert [each["need"] for each in found["segments"]] == ["first", "undecided", "alike"]
    assert current_runs(shop_prompt) == []
    shown = " ".join(ablato(*two_models[:-1]).stdout.split())
    assert "Only openai/gpt-4o-mini needs 1 segment:" in shown
    assert "4 Refunds take 45 days. contextual untested" in shown
    assert "0 calls made" in shown


def test_one_cap_holds_for_both_models(two_models, provider):
    provider.faults.extend([Fault(200, body="{")] * 2)  # Lost replies count too.
    done = ablato(*two_models, "--method", "classic", "--max-calls", 20, "--format", "json")
    assert (done.returncode, len(provider.requests)) == (1, 20)
    assert {each.api for each in provider.requests} == {"openai", "anthropic"}
    assert {each["need"] for each in json.loads(done.stdout)["segments"]} == {"undecided"}
