"""Writes exports/: one conversation, as each tool's own SDK logs it against a loopback model.

Needs openai, langchain, langchain-openai, langfuse, openinference-instrumentation-openai and
opentelemetry-sdk. From the repository's root: python -m tests.prompt.scenarios.make_exports
"""

import json
import os
from pathlib import Path

from tests.support.provider import Answer, Provider

ASKED, FOUND, SAID = "Where is order 7?", "shipped", "It has shipped."
SYSTEM = "An older prompt."
FUNCTION = {
    "name": "find",
    "description": "Finds an order.",
    "parameters": {"type": "object", "properties": {"n": {"type": "integer"}}},
}


def model(sent):
    wants_tool = sent.tools and FOUND not in json.dumps(sent.body)
    return Answer("", calls=[("find", {"n": 7})]) if wants_tool else SAID


def write(name, records):
    lines = "".join(json.dumps(record, default=str) + "\n" for record in records)
    Path(__file__).with_name("exports").joinpath(f"{name}.jsonl").write_text(lines)


def tracing(longest=None):
    from opentelemetry.sdk.trace import SpanLimits, TracerProvider
    from opentelemetry.sdk.trace.export import SimpleSpanProcessor
    from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

    spans, provider = (
        InMemorySpanExporter(),
        TracerProvider(span_limits=SpanLimits(max_attribute_length=longest)),
    )
    provider.add_span_processor(SimpleSpanProcessor(spans))
    return provider, spans


def with_chat(client, asked=ASKED):
    messages = [{"role": "system", "content": SYSTEM}, {"role": "user", "content": asked}]
    options = {"model": "gpt-5.5", "tools": [{"type": "function", "function": FUNCTION}]}
    said = client.chat.completions.create(messages=messages, **options).choices[0].message
    result = {"role": "tool", "tool_call_id": said.tool_calls[0].id, "content": FOUND}
    client.chat.completions.create(messages=[*messages, said.to_dict(), result], **options)


def with_responses(client):
    items = [{"role": "user", "content": ASKED}]
    options = {
        "model": "gpt-5.5",
        "instructions": SYSTEM,
        "tools": [{"type": "function", **FUNCTION}],
    }
    [call] = client.responses.create(input=items, **options).output
    result = {"type": "function_call_output", "call_id": call.call_id, "output": FOUND}
    client.responses.create(input=[*items, call.to_dict(), result], **options)


def with_langchain(callbacks):
    from langchain_core.messages import ToolMessage
    from langchain_openai import ChatOpenAI

    chat = ChatOpenAI(model="gpt-5.5").bind_tools([FUNCTION]).with_config(callbacks=callbacks)
    messages = [("system", SYSTEM), ("user", ASKED)]
    said = chat.invoke(messages)
    chat.invoke([*messages, said, ToolMessage(FOUND, tool_call_id=said.tool_calls[0]["id"])])


def open_inference():
    from openai import OpenAI
    from openinference.instrumentation.openai import OpenAIInstrumentor

    for name, longest, talk in (
        ("openinference_chat", None, with_chat),
        ("openinference_responses", None, with_responses),
        ("cut_openinference", 256, lambda client: with_chat(client, ASKED * 30)),
    ):
        provider, spans = tracing(longest)
        OpenAIInstrumentor().instrument(tracer_provider=provider)
        talk(OpenAI())
        OpenAIInstrumentor().uninstrument()
        write(
            name,
            (
                {"name": x.name, "attributes": dict(x.attributes)}
                for x in spans.get_finished_spans()
            ),
        )


def langsmith():
    from langchain_core.load import dumpd
    from langchain_core.prompts import ChatPromptTemplate
    from langchain_core.tracers.run_collector import RunCollectorCallbackHandler
    from langchain_openai import ChatOpenAI

    collector = RunCollectorCallbackHandler()
    chain = ChatPromptTemplate([("system", "{context}"), ("user", "{question}")]) | ChatOpenAI()
    chain.invoke({"question": ASKED, "context": FOUND}, {"callbacks": [collector]})
    runs = collector.traced_runs
    write(
        "variables_langsmith",
        ({x: dumpd(getattr(run, x)) for x in ("run_type", "inputs", "outputs")} for run in runs),
    )


def langfuse(url):
    """An export has each generation's input and output as the SDK sent them."""
    from langfuse import Langfuse
    from langfuse.langchain import CallbackHandler
    from langfuse.openai import OpenAI

    provider, spans = tracing()
    Langfuse(public_key="pk", secret_key="sk", base_url=url, tracer_provider=provider)
    for name, talk in (
        ("langfuse_responses", lambda: with_responses(OpenAI())),
        ("langfuse_chat", lambda: with_chat(OpenAI())),
        ("langfuse_langchain", lambda: with_langchain([CallbackHandler()])),
    ):
        spans.clear()
        talk()
        logged = [
            x.attributes
            for x in spans.get_finished_spans()
            if x.name != "OpenAI-generation" or "chain" not in name
        ]
        write(
            name,
            (
                {
                    "type": "GENERATION",
                    **{key: x[f"langfuse.observation.{key}"] for key in ("input", "output")},
                }
                for x in logged
            ),
        )


if __name__ == "__main__":
    with Provider() as server:
        server.answer_to = model
        os.environ.update(server.environment | {"LANGSMITH_TRACING": "false"})
        open_inference()
        langsmith()
        langfuse(server.url)
