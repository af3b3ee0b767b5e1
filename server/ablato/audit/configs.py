"""Reads a repository's YAML and JSON. A file that its own tool would refuse counts for nothing."""

import json

from ablato.audit.parts import Config, FilePlace, RepositoryReader
from ablato.text.yaml_document import Document, read_yaml


def yaml_config(files: RepositoryReader, name: str) -> Config:
    text = files.text(name) or ""
    config = Config(name, text, read_yaml(text))
    for problem in config.document.problems:
        files.report(config.place_at(problem.start), problem.message)
        return Config(name, "", Document())
    return config


def json_config(files: RepositoryReader, name: str) -> Config:
    text = files.text(name) or ""
    try:
        data = json.loads((text.strip() and text) or "{}")
    except (ValueError, RecursionError) as error:
        reason = getattr(error, "msg", "It is too deep or too large")
        place = FilePlace(name, getattr(error, "lineno", 1))
        files.report(place, f"Invalid JSON: {reason}. Mend it, with no comment or trailing comma.")
        return Config(name, "", Document())
    document = read_yaml(text.replace("\t", " "))  # For its spans alone.
    document.data = data
    return Config(name, text, document)
