import json

import pytest

from tests.support.provider import Fault
from tests.support.runs import ablato, ablato_json, prompt_text

VERDICTS = ["contextual", "critical", "ignored"]


def verdicts(result):
    return [segment["verdict"] for segment in result["segments"]]


def test_the_table_gives_line_verdict_bar_segment_and_why(shop_prompt):
    done = ablato("run", shop_prompt, stdin="y\n")
    rows = [" ".join(line.split()) for line in done.stdout.splitlines()]
    assert done.returncode == 0
    assert "5 needed critical ████████ 1.00 Never use emoji. no_emoji passes 100% → 0%" in rows
    assert "calls" in done.stderr
    assert "$" in done.stderr


def test_json_follows_the_interface_and_a_rerun_is_free_and_equal(shop_prompt, provider):
    model = ("--model", "anthropic/claude-haiku-5-5")
    first = ablato_json("run", shop_prompt, "--yes", *model, PYTHONHASHSEED="1")
    asked = len(provider.requests)
    second = ablato_json("run", shop_prompt, *model, PYTHONHASHSEED="2", ANTHROPIC_API_KEY="")
    assert verdicts(first) == VERDICTS
    assert second["segments"] == first["segments"]
    assert second["calls"] == {"made": 0, "cached": first["calls"]["made"], "failed": 0}
    assert len(provider.requests) == asked
    assert (first["version"], first["method"], first["embeddings"]) == (1, "controlled", "tfidf")
    assert first["segments"][1]["axes"]["behavioural"] is None
    assert first["segments"][1]["rules"] == [
        {"kind": "no_emoji", "value": True, "source": "auto", "with": 1, "without": 0}
    ]


def test_classic_makes_exactly_n_times_m_plus_m_calls_and_then_none(shop_prompt, provider):
    with shop_prompt.open("a") as file:
        file.write("Do your best.\n")  # Removing either copy gives the same request.
    for made in (4 * 4 + 4, 0):
        result = ablato_json("run", shop_prompt, "--yes", "--method", "classic")
        assert result["calls"]["made"] == made
    assert len(provider.requests) == 4 * 4 + 4
    assert {request.body["temperature"] for request in provider.requests} == {0}


@pytest.mark.parametrize(("answer", "code"), [("n\n", 1), ("\n", 1), ("", 2)])
def test_a_paid_run_sends_nothing_without_consent(shop_prompt, provider, answer, code):
    assert ablato("run", shop_prompt, stdin=answer).returncode == code
    assert provider.requests == []


def test_a_capped_run_is_incomplete_and_the_next_goes_on(shop_prompt, provider):
    capped = ablato("run", shop_prompt, "--yes", "--max-calls", 20, "--format", "json")
    assert capped.returncode == 1
    assert len(provider.requests) == 20
    assert "ignored" not in verdicts(json.loads(capped.stdout))
    assert "run it again" in capped.stderr
    resumed = ablato_json("run", shop_prompt, "--yes")
    assert verdicts(resumed) == VERDICTS
    assert resumed["calls"]["cached"] == 20


def test_voyage_scores_the_run_and_its_failure_is_announced(shop_prompt, provider):
    text = shop_prompt.read_text().replace('"model"', '"embeddings": "voyage", "model"')
    shop_prompt.write_text(text)
    provider.fault_for = lambda request: Fault(401) if request.api == "voyage" else None
    fallen_back = ablato_json("run", shop_prompt, "--yes", "--method", "classic")
    provider.fault_for = lambda request: None
    scored = ablato_json("run", shop_prompt, "--yes")
    assert fallen_back["embeddings"] == "tfidf"
    assert "scored with TF-IDF" in fallen_back["notes"][0]
    assert (scored["embeddings"], scored["notes"]) == ("voyage", [])
    assert verdicts(scored)[:2] == VERDICTS[:2]


def test_prompt_text_stays_text_in_the_terminal(tmp_path, provider):
    path = tmp_path / "odd.prompt"
    path.write_text(prompt_text(["Be [bold]kind[/bold] \x1b[31mnow :smile:."], ["Hi"]))
    done = ablato("run", path, "--model", "ollama/any", "--method", "classic", FORCE_COLOR="1")
    assert "[bold]kind[/bold] \ufffd[31mnow :smile:" in done.stdout
