"""Whole runs beside a content filter, and beside another run."""

import json
from concurrent.futures import ThreadPoolExecutor

from tests.support.provider import Fault
from tests.support.runs import ablato, ablato_json, ablato_process

FILTER = Fault(400, body=json.dumps({"error": {"code": "content_filter", "message": "No."}}))


def test_a_filtered_scenario_is_set_aside_and_named(shop_prompt, provider):
    provider.fault_for = lambda sent: FILTER if "hats" in sent.user else None
    run = ablato_json("run", shop_prompt, "--yes")
    assert [x["verdict"] for x in run["segments"]] == ["contextual", "critical", "ignored"]
    assert any("Set aside" in note and "Do you sell hats?" in note for note in run["notes"])
    assert ablato_json("run", shop_prompt)["calls"]["made"] == 0
    removed = ablato_json("prune", shop_prompt, "--yes")["removed"]
    assert [segment["text"] for segment in removed] == ["Do your best."]


def test_a_prompt_that_is_always_filtered_gets_no_verdict(shop_prompt, provider):
    provider.fault_for = lambda sent: FILTER
    done = ablato("run", shop_prompt, "--yes")
    assert (done.returncode, done.stdout) == (2, "")
    assert "The prompt itself may set it off" in done.stderr


def test_the_same_run_in_two_terminals_is_paid_once(shop_prompt, provider):
    provider.delay = 0.05
    with ThreadPoolExecutor() as pool:
        runs = list(
            pool.map(
                lambda _: ablato_json("run", shop_prompt, "--yes", run=ablato_process), range(2)
            )
        )
    assert sorted(run["calls"]["made"] for run in runs) == [0, len(provider.requests)]
    assert runs[0]["segments"] == runs[1]["segments"]
