"""A bakery's assistant. Its prompt is put together in code, from this file and another."""

import json
import os
from pathlib import Path
from urllib.request import Request, urlopen

SHOP = "Miette"
QUESTIONS = ("When does the bakery open?", "How much is a croissant?", "What is the wifi password?")


def instructions(guest: str) -> str:
    return (
        f"You are the assistant of the {SHOP} bakery.\n"
        f"The guest's name is {guest}.\n"
        "Do your best.\n"
    ) + Path(__file__).with_name("facts.txt").read_text()


def ask(guest: str, question: str) -> str:
    messages = [
        {"role": "system", "content": instructions(guest)},
        {"role": "user", "content": question},
    ]
    request = Request(
        os.environ["OPENAI_BASE_URL"] + "/chat/completions",
        json.dumps(
            {"model": "smol", "messages": messages, "max_tokens": 96, "temperature": 0}
        ).encode(),
        {
            "Authorization": f"Bearer {os.environ['OPENAI_API_KEY']}",
            "Content-Type": "application/json",
        },
    )
    with urlopen(request) as response:
        return str(json.load(response)["choices"][0]["message"]["content"])


if __name__ == "__main__":
    for guest, question in zip(("Ana", "Bo", "Cy"), QUESTIONS, strict=True):
        print(f"{question} {ask(guest, question)}")
