import subprocess
import sys

import pytest

from ablato.errors import InputError
from ablato.workspace.files import write_text
from tests.cli.conftest import LINES, SCENARIOS, shop
from tests.measure import test_verdicts as planted
from tests.support.provider import Fault
from tests.support.runs import ablato, ablato_json, prompt_text, wording

MODEL = "openai/gpt-4o-mini"


def prompt_at(folder, lines, scenarios=SCENARIOS, **settings):
    path = folder / "a.prompt"
    path.write_text(prompt_text(lines, scenarios, model=MODEL, **settings), encoding="utf-8")
    return path


def texts(segments):
    return [each["text"] for each in segments]


def test_it_prints_a_diff_and_writes_only_when_told_and_pays_once(
    shop_prompt, provider, monkeypatch
):
    before = shop_prompt.read_text()
    shown = ablato("prune", shop_prompt, "--yes")
    assert (shown.returncode, shop_prompt.read_text()) == (0, before)
    assert [line for line in shown.stdout.splitlines()[2:] if line[0] in "+-"] == ["-Do your best."]
    assert "for each 1,000 calls" in shown.stderr

    calls = len(provider.requests)
    monkeypatch.delenv("OPENAI_API_KEY")
    assert ablato("prune", shop_prompt, "--write").returncode == 0
    assert shop_prompt.read_text() == before.replace("Do your best.\n", "")
    assert len(provider.requests) == calls


def test_only_what_does_nothing_goes_unless_more_is_named(tmp_path, provider):
    provider.answer = planted.shop
    lines = [*planted.EXPECTED, "Stay focused."]
    path = prompt_at(tmp_path, lines, planted.SCENARIOS, keep=["Stay focused"])
    inert = ["Close with a kind farewell.", "Do your best."]
    assert texts(ablato_json("prune", path, "--yes")["removed"]) == inert

    more = ablato_json("prune", path, "--yes", "--also", "harmful,default")
    assert {*texts(more["removed"])} == {*inert, 'Never say "sadly".', "Use at most 200 words."}
    turned = [each for each in more["difference"]["rules"] if each["changed"]]
    assert [(each["value"], each["before"], each["after"]) for each in turned] == [("sadly", 0, 1)]


def test_an_untested_line_goes_only_when_named_and_with_a_warning(tmp_path, provider):
    provider.answer = shop
    path = prompt_at(tmp_path, [*LINES, "Gift cards expire after two years."])
    careful, bold = (ablato("prune", path, "--yes", *more) for more in ([], ["--also=untested"]))
    assert "-Gift cards" not in careful.stdout
    assert "one reply of 5 would have been seen" in " ".join(careful.stderr.split())
    assert "-Gift cards" in bold.stdout
    assert "Not shown to be safe" in bold.stderr


def test_a_line_that_fresh_replies_need_is_put_back(tmp_path, provider):
    provider.answer = shop
    path = prompt_at(tmp_path, [*LINES, "Stay focused."])
    assert ablato("run", path, "--yes").returncode == 0

    def focused(system, user):
        return shop(system, user) + ("" if "focused" in system else " 🙂")

    provider.answer = focused
    result = ablato_json("prune", path, "--yes")
    assert texts(result["removed"]) == ["Do your best."]
    assert [(each["text"], each["why"]) for each in result["put_back"]] == [
        ("Stay focused.", "needed")
    ]


def test_a_heading_that_matters_is_not_tidied_away(tmp_path, provider):
    def shouting(system, user):
        return shop(system, user) + (" Ahoy matey!" if "# Style" in system else "")

    provider.answer = shouting
    path = prompt_at(tmp_path, [*LINES, "# Style", "Stay focused.", "# Notes", "Aim high."])
    assert ablato_json("prune", path, "--yes")["text"].endswith(
        "Never use emoji.\n# Style\nStay focused.\n"
    )


def test_classic_verdicts_cost_no_unreached_fact_and_no_twin(tmp_path, provider):
    def steady(system, user):
        return "Take care now, and come back soon!" if "farewell" in system else user

    provider.answer = lambda system, user: steady(system, user) + " 🙂" * ("emoji" not in system)
    twins = ["Say farewell.", "Close with a farewell."]
    path = prompt_at(tmp_path, [*twins, "Never use emoji.", "Our depot is in Leeds.", "Aim high."])
    result = ablato_json("prune", path, "--yes", "--method", "classic")
    assert texts(result["removed"]) == [twins[1], "Aim high."]


@pytest.mark.parametrize("is_measured", [False, True])
def test_a_cap_holds_for_both_steps_and_leaves_the_file_alone(shop_prompt, provider, is_measured):
    if is_measured:
        ablato("run", shop_prompt, "--yes")
    before, calls = shop_prompt.read_text(), len(provider.requests)
    done = ablato("prune", shop_prompt, "--yes", "--write", "--max-calls", 40)
    assert (done.returncode, done.stdout, shop_prompt.read_text()) == (1, "", before)
    assert len(provider.requests) - calls == 40


@pytest.mark.parametrize("answer", [lambda _system, user: user, wording])
def test_a_model_that_never_gets_the_prompt_proves_nothing(tmp_path, provider, answer):
    provider.answer = answer
    done = ablato("prune", prompt_at(tmp_path, ["Speak like a sailor.", "Aim high."]), "--yes")
    assert done.stdout == ""
    assert "Check that the model receives the prompt" in done.stderr


def test_without_consent_nothing_is_asked(shop_prompt, provider):
    assert ablato("prune", shop_prompt, stdin="n\n").returncode == 1
    assert provider.requests == []


def test_an_edit_made_meanwhile_is_not_overwritten(shop_prompt, provider):
    def editing(system, user):
        shop_prompt.write_text("My new text.")
        return shop(system, user)

    provider.answer = editing
    done = ablato("prune", shop_prompt, "--yes", "--write")
    assert (done.returncode, shop_prompt.read_text()) == (2, "My new text.")


def test_output_is_a_copy_in_the_prompts_own_encoding(shop_prompt):
    text = shop_prompt.read_text().replace("\n", "\r\n")
    shop_prompt.write_bytes(text.encode("utf-16"))
    copy = shop_prompt.with_name("short.prompt")
    assert ablato("prune", shop_prompt, "--yes", "--output", shop_prompt).returncode == 2
    assert ablato("prune", shop_prompt, "--yes", "--output", copy).returncode == 0
    assert copy.read_bytes() == text.replace("Do your best.\r\n", "").encode("utf-16")
    assert shop_prompt.read_bytes() == text.encode("utf-16")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_a_file_keeps_its_encoding_its_mode_and_its_link(tmp_path, encoding):
    path, link = tmp_path / "AGENTS.md", tmp_path / "CLAUDE.md"
    path.write_bytes("Café.\r\nThé.\r\n".encode(encoding))
    path.chmod(0o640)
    link.symlink_to(path)
    write_text(link, "Café.\r\n")
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == ("Café.\r\n".encode(encoding), 0o640)
    assert sorted(tmp_path.iterdir()) == [path, link]


def test_nothing_is_written_through_a_link_out_of_the_workspace(tmp_path):
    private, link = tmp_path / "private", tmp_path / "repo" / "a.html"
    private.write_text("Mine.")
    link.parent.mkdir()
    link.symlink_to(private)
    with pytest.raises(InputError, match="outside the workspace"):
        write_text(link, "Theirs.")
    assert private.read_text() == "Mine."


def test_a_lead_in_comes_back_with_its_item(tmp_path, provider):
    provider.answer = shop
    path = prompt_at(tmp_path, [*LINES, "Always be helpful:", "- Stay focused."])
    assert ablato("run", path, "--yes").returncode == 0
    provider.answer = lambda system, user: shop(system, user) + " 🙂" * ("focused" not in system)
    result = ablato_json("prune", path, "--yes")
    assert [each["why"] for each in result["put_back"]] == ["lead-in", "needed"]
    assert "Always be helpful:\n- Stay focused." in result["text"]


def test_keep_spans_sentences_and_says_when_it_protects_nothing(tmp_path, provider):
    provider.answer = shop
    keep = ["your best. Stay focused", "Stay fokused"]
    path = prompt_at(tmp_path, [*LINES, "Stay focused.", "Aim high."], keep=keep)
    result = ablato_json("prune", path, "--yes")
    assert texts(result["removed"]) == ["Aim high."]
    assert [each for each in result["notes"] if "`keep`" in each] == [
        "No segment holds “Stay fokused”, so `keep` protects none."
    ]


def test_a_line_without_which_the_file_has_another_dialect_stays(tmp_path, provider):
    provider.answer = shop
    lines = [*LINES, "Stay focused and calm as {mood} all day.", "Never write {{name}}."]
    path = prompt_at(tmp_path, lines, keep=["Never write"])
    done = ablato("prune", path, "--yes", "--write", "--also=untested")
    assert (done.returncode, "{mood}" in path.read_text()) == (0, True)
    assert "another template language" in " ".join(done.stderr.split())


def test_lost_replies_count_against_the_cap_of_the_next_step(shop_prompt, provider):
    provider.answer = lambda system, user: user if "emoji" in system else "Hello there 🙂"
    provider.faults.extend([Fault(200, body="{")] * 3)
    done = ablato("prune", shop_prompt, "--yes", "--method", "classic", "--max-calls", 25)
    assert (done.returncode, len(provider.requests)) == (1, 25)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_the_diff_applies_as_a_patch(tmp_path, provider, newline):
    provider.answer = shop
    path = prompt_at(tmp_path, [each.replace("take ", "take\t") for each in LINES])
    path.write_bytes(path.read_text().rstrip().replace("\n", newline).encode())
    command = [sys.executable, "-m", "ablato", "prune", path.name, "--yes", "--output", "short"]
    diff = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout
    subprocess.run(["git", "apply", "-p0"], cwd=tmp_path, input=diff, check=True)
    assert path.read_bytes() == (tmp_path / "short").read_bytes()
