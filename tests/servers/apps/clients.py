"""One small app for each client. The first argument chooses."""

import sys

RULES = """You are the clerk of a bakery.
    Never use emoji.
"""


def find_order(number: int) -> str:
    """Finds an order by its number. Use it only
    when the guest gives one.

    Args:
        number: As it is printed on the receipt.
    """
    return f"Order {number} is ready."


def openai_chat(question):
    from openai import OpenAI

    messages = [{"role": "system", "content": RULES}, {"role": "user", "content": question}]
    chunks = OpenAI().chat.completions.create(model="gpt-5.5", messages=messages, stream=True)
    return "".join(chunk.choices[0].delta.content or "" for chunk in chunks)


def openai_responses(question):
    from openai import OpenAI

    with OpenAI().responses.stream(model="gpt-5.5", instructions=RULES, input=question) as stream:
        return stream.get_final_response().output_text


def anthropic(question):
    from anthropic import Anthropic

    system, messages = [{"type": "text", "text": RULES}], [{"role": "user", "content": question}]
    with Anthropic().messages.stream(
        model="claude-haiku-5-5", max_tokens=99, system=system, messages=messages
    ) as stream:
        return stream.get_final_text()


def gemini(question):
    from google import genai

    client, config = genai.Client(), {"system_instruction": RULES}
    chunks = client.models.generate_content_stream(
        model="gemini-2.5-flash", contents=question, config=config
    )
    return "".join(chunk.text or "" for chunk in chunks)


def langchain(question):
    from langchain_core.tools import tool
    from langchain_openai import ChatOpenAI

    model = ChatOpenAI(model="gpt-5.5").bind_tools([tool(find_order, parse_docstring=True)])
    return model.invoke([("system", RULES), ("user", question)]).text


def agents(question):
    from agents import Agent, Runner, function_tool, set_tracing_disabled

    set_tracing_disabled(True)
    agent = Agent("Clerk", instructions=RULES, tools=[function_tool(find_order)], model="gpt-5.5")
    return Runner.run_sync(agent, question).final_output


if __name__ == "__main__":
    for question in ("Where is order 7?", "Got bread?", "When do you open?"):
        print(globals()[sys.argv[1]](question))
