"""The OpenAI-compatible adapter against llama.cpp's own server, with a real model."""

import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import httpx
import pytest

from ablato.errors import SetupError
from ablato.models.providers import resolve_model
from ablato.models.providers.local.weights import find_weights
from tests.models.asking import connect, request
from tests.support.provider import KEY
from tests.support.runs import ablato, ablato_json

SERVER = Path(__file__).parents[2] / ".tools/llama.cpp/bin/llama-server"
SENTENCE = "Answer in a calm and friendly tone. "


@pytest.fixture(scope="module")
def url():
    weights = find_weights("HuggingFaceTB/SmolLM2-135M-Instruct", lambda event: None)
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} --ctx-size 1024 --parallel 1 --threads 1"
    command = [SERVER, "--model", weights, "--alias", "smol", "--api-key", KEY, *options.split()]
    with subprocess.Popen(command) as server:
        try:
            wait_until_ready(server, f"http://127.0.0.1:{port}/health")
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


def wait_until_ready(server, health):
    deadline = time.monotonic() + 120
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(httpx.TransportError):
            if httpx.get(health, trust_env=False).is_success:
                return
        time.sleep(0.1)
    pytest.fail("llama-server did not start.")


@pytest.fixture
def complete(url, isolated_environment, monkeypatch):
    async def complete(asked, key=KEY):
        monkeypatch.setenv("OPENAI_BASE_URL", url)
        monkeypatch.setenv("OPENAI_API_KEY", key)
        async with connect(resolve_model("openai/smol"), lambda event: None) as adapter:
            return await adapter.complete(asked)

    return complete


async def test_a_reply_comes_with_its_usage_and_its_model(complete):
    completion = await complete(request("What is the capital of France?"))
    assert "Paris" in completion.reply.text
    assert not completion.reply.truncated
    assert completion.usage.input_tokens > completion.usage.output_tokens > 0
    assert completion.reply.answered_by == "smol"


async def test_a_reply_at_the_limit_is_marked(complete):
    completion = await complete(request("Tell me a long story.", max_tokens=3))
    assert (completion.reply.truncated, completion.usage.output_tokens) == (True, 3)


async def test_a_long_prompt_is_not_taken_for_a_cut_one_even_when_cached(complete):
    for user in ("Hi", "Hello"):
        completion = await complete(request(user, SENTENCE * 65, max_tokens=1))
    assert completion.usage.input_tokens > completion.usage.cache_read_tokens > 500


async def test_a_prompt_that_is_too_long_stops_the_run(complete):
    with pytest.raises(SetupError, match="too long"):
        await complete(request(system=SENTENCE * 300))


async def test_a_bad_key_stops_the_run(complete):
    with pytest.raises(SetupError, match="refused the key"):
        await complete(request(), key="wrong")


def test_an_app_is_recorded_and_measured(url, tmp_path):
    shutil.copytree(Path(__file__).parents[2] / "examples/app", tmp_path, dirs_exist_ok=True)
    here = {"cwd": tmp_path, "OPENAI_BASE_URL": url, "OPENAI_API_KEY": KEY}
    assert "100% of their text" in ablato("record", "--", sys.executable, "app.py", **here).stderr
    run = ablato_json("run", "app.py", "--yes", "--price", "0,0", "--lines", "facts.txt:1", **here)
    [hours] = run["segments"]
    assert hours["verdict"] in ("critical", "high", "contextual")
