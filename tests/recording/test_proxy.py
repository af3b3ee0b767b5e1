"""The app behaves as it does without the proxy, which serves it alone."""

import os
import signal
import subprocess
import sys

import httpx
import pytest

from ablato.chat import Reply, ToolCall
from ablato.models.proxy import server
from ablato.models.proxy.upstreams import upstreams, whole_path
from tests.recording.conftest import record
from tests.support.provider import Answer, Fault
from tests.support.runs import ablato

CHAT = {"model": "m", "messages": [{"role": "user", "content": "Hi"}], "tools": [{"name": "find"}]}
GEMINI = {
    "contents": [{"role": "user", "parts": [{"text": "Hi"}]}],
    "tools": [{"functionDeclarations": [{"name": "find"}]}],
}


@pytest.fixture
async def proxy(provider):
    heard = []

    async def handle(call, forward):
        heard.append((call, *await forward(None)))

    async with (
        server.open_proxy(upstreams(), handle) as variables,
        httpx.AsyncClient(trust_env=False) as client,
    ):
        yield client, variables, heard


@pytest.mark.parametrize("stream", [False, True])
@pytest.mark.parametrize(
    ("variable", "path", "body"),
    [
        ("OPENAI_BASE_URL", "/chat/completions", CHAT),
        ("OPENAI_BASE_URL", "/responses", {"model": "m", "input": "Hi", "tools": CHAT["tools"]}),
        ("ANTHROPIC_BASE_URL", "/v1/messages", CHAT),
        ("GOOGLE_GEMINI_BASE_URL", "/v1beta/models/m:generateContent", GEMINI),
    ],
)
async def test_each_api_is_passed_on_and_its_reply_is_read(
    proxy, provider, variable, path, body, stream
):
    client, variables, heard = proxy
    provider.answer = lambda *_: Answer("Voilà, bonjour.", calls=[("find", {"order": 7})])
    body = body | {"stream": stream}
    response = await client.post(variables[variable] + path, json=body, headers={"x-own": "1"})
    assert response.status_code == 200
    assert (provider.requests[0].body, provider.requests[0].headers["x-own"]) == (body, "1")
    await client.post(variables[variable] + path, json=body)
    reply = heard[0][2].reply
    assert reply == Reply("Voilà, bonjour.", False, (ToolCall("find", '{"order": 7}'),))
    assert heard[0][2].usage.output_tokens == 10


async def test_errors_and_redirects_reach_the_app_as_they_are(proxy, provider):
    client, variables, _ = proxy
    for status, headers in ((429, {"retry-after": "7"}), (307, {"location": provider.url + "/x"})):
        provider.faults.append(Fault(status, body="<é>", headers=headers))
        response = await client.post(variables["OPENAI_BASE_URL"] + "/chat/completions", json=CHAT)
        assert (response.status_code, response.text) == (status, "<é>")
        assert headers.items() <= dict(response.headers).items()
    assert len(provider.requests) == 2


async def test_it_serves_nobody_who_lacks_its_address(proxy, provider):
    client, variables, _ = proxy
    origin = variables["OPENAI_BASE_URL"].rsplit("/", 2)[0]
    for path in ("/v1/chat/completions", "/guess/0/chat/completions"):
        assert (await client.post(origin + path, json=CHAT)).status_code == 404
    assert provider.requests == []


async def test_a_request_past_the_limit_is_passed_on_unread(proxy, provider, monkeypatch):
    client, variables, heard = proxy
    monkeypatch.setattr(server, "MOST_BYTES", 1000)
    body = CHAT | {"padding": "x" * 500_000}
    for _ in range(2):
        await client.post(variables["OPENAI_BASE_URL"] + "/chat/completions", json=body)
    assert (provider.requests[0].body, heard[0][0].body) == (body, None)


def test_an_unset_variable_follows_its_sibling_and_a_default_gets_its_version(monkeypatch):
    monkeypatch.setenv("OPENAI_API_BASE", os.environ["OPENAI_BASE_URL"])
    for name in ("OPENAI_BASE_URL", "ANTHROPIC_BASE_URL"):
        monkeypatch.delenv(name)
    assert upstreams()["OPENAI_BASE_URL"].url_variable == "OPENAI_API_BASE"
    assert whole_path(upstreams()["ANTHROPIC_BASE_URL"], "/messages") == "/v1/messages"


def test_an_endpoint_in_a_dotenv_file_is_not_overridden(app, monkeypatch):
    monkeypatch.delenv("OPENAI_BASE_URL")
    (app / ".env").write_text("OPENAI_BASE_URL=http://127.0.0.1:1/v1\n")
    done = record(app, "-c", "import os, sys; sys.exit('OPENAI_BASE_URL' in os.environ)")
    assert (done.returncode, ".env sets OPENAI_BASE_URL" in done.stderr) == (0, True)


def test_the_exit_code_is_the_commands_and_silence_is_explained(app):
    done = record(app, "-c", "raise SystemExit(7)")
    assert (done.returncode, "No request came through" in done.stderr) == (7, True)
    assert "was not found" in ablato("record", "--", "no-such-program", cwd=app).stderr


def test_an_endpoint_that_is_down_is_down_for_the_app(tmp_path):
    url = "os.environ['OPENAI_BASE_URL'] + '/responses'"
    code = f"""import os, urllib.request as u; u.urlopen({url}, b'{{"model": "m"}}')"""
    done = record(tmp_path, "-c", code)
    assert (done.returncode, "1 request that got no answer" in done.stderr) == (1, True)


def test_ctrl_c_reaches_the_app_once_and_the_recording_is_kept(app):
    code = (
        "import app, time\napp.ask('Hi')\n"
        "try: print(flush=True); time.sleep(60)\nexcept KeyboardInterrupt: time.sleep(0.3); exit(5)"
    )
    command = [sys.executable, "-m", "ablato", "record", "--", sys.executable, "-c", code]
    with subprocess.Popen(
        command,
        cwd=app,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        process.stdout.readline()
        os.killpg(process.pid, signal.SIGINT)
        assert (process.wait(), "1 call to" in process.stderr.read()) == (5, True)
