"""Turns front matter, a settings file and a scenario file into Settings."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from ablato.chat import Tool
from ablato.errors import InputError
from ablato.prompt.scenarios.logs import Log
from ablato.prompt.settings.declared import (
    RESPONSE_FORMAT,
    github_scenarios,
    own_model,
    own_sampling,
    own_temperature,
    own_token_limit,
    report_forced_tools,
)
from ablato.prompt.settings.file_values import file_named, with_files
from ablato.prompt.settings.inputs import (
    declared_inputs,
    input_defaults,
    optional_inputs,
    thread_inputs,
)
from ablato.prompt.settings.rule_lists import declared_rules, ignored_rules, listed_rules
from ablato.prompt.settings.scenario_lists import scenarios_from, scenarios_in_file
from ablato.prompt.settings.schema import SETTINGS, SETTINGS_FILE, Schema
from ablato.prompt.settings.tools import (
    configured_tools,
    distinct,
    in_own_shape,
    own_tool_files,
    own_tools,
    tools_in_file,
)
from ablato.prompt.settings.validation import validated
from ablato.prompt.templates.partials import ReadPartial
from ablato.prompt.types import Columns, Scenario, Settings
from ablato.rules.answer import check_answer
from ablato.text.secrets import crossed_out
from ablato.text.spans import Problem, Source
from ablato.text.yaml_document import Document, Path, as_mapping, read_yaml

ReadFile = Callable[[str, Collection[str] | None], Source | Log]
"""Finds a file by the path written in the settings. Raises InputError.

Given the keys that written scenarios may have, it also tells a log from those."""


WORKSPACE_FILE = "ablato.yaml"
CUT_TEXT = "yaml-comment"
_CUT_TEXT_MESSAGE = (
    "YAML takes all from this # on for a comment. To send it, put the text in quotes."
)


class _Layer(NamedTuple):
    document: Document
    path: Path
    data: dict[str, Any]


def _answer(document: Document, data: Mapping[str, Any], path: Path) -> str | None:
    answer: str | None = data.get("answer")
    try:
        check_answer(answer or "")
    except InputError as error:
        document.report(document.span((*path, "answer")), str(error))
        return None
    return answer


@dataclass(slots=True)
class SettingsReader:
    variables: tuple[str, ...]
    required: tuple[str, ...]
    """The variables that are printed whatever the scenario."""
    read_file: ReadFile | None
    read_value: ReadPartial | None = None
    _documents: list[Document] = field(default_factory=list)
    _log: Log = field(default_factory=Log)
    _columns: Columns = ()
    describing: list[Document] = field(default_factory=list)
    """Those that may hold the descriptions of tools, and of the output schema."""

    @property
    def problems(self) -> list[Problem]:
        # What several scenarios share is reported once.
        found = [problem for document in self._documents for problem in document.problems]
        found += [
            Problem(CUT_TEXT, "warning", _CUT_TEXT_MESSAGE, *span, document.file)
            for document in self._documents
            for span in document.cut_texts
        ]
        return list(dict.fromkeys(found))

    def read(
        self,
        front: Document,
        beside: Source | None,
        shared: Source | None,
        file_name: str,
        string: str = "",
    ) -> Settings:
        """`shared` is the workspace's file, which yields to all that the prompt says itself.

        `string` is the key of a string in code, under `prompts`.
        """
        layers = self._own_layers(front, beside, string)
        declared: dict[str, Any] = {"model": own_model(front), "max_tokens": own_token_limit(front)}
        declared["scenarios"] = front.at("testData")
        if shared:
            layers.append(self._layer(self._document(shared), (), SETTINGS_FILE, declared))
        data = {key: value for layer in reversed(layers) for key, value in layer.data.items()}

        def at(key: str) -> tuple[Document, Any, Path]:
            """Where a setting was given."""
            layer = next((layer for layer in layers if key in layer.data), layers[0])
            return layer.document, layer.data, layer.path

        def value_at(key: str) -> tuple[Document, Any, Path]:
            document, values, path = at(key)
            value = values.get(key, [])
            if shared and document.file == shared and isinstance(value, str):
                value = shared.name.removesuffix(WORKSPACE_FILE) + value
            return document, value, (*path, key)

        self._read_response_format(front)
        defaults = self._defaults(front)
        may_lack = {*defaults, *optional_inputs(front)}
        self.required = tuple(name for name in self.required if name not in may_lack)
        self._columns = tuple((x, y) for x, y in data.get("columns", {}).items() if y)
        listed = value_at("scenarios")
        if "scenarios" not in data:
            listed = front, github_scenarios(front, self.variables), ("testData",)
        scenarios = self._with_files(self._scenarios(*listed), *listed)
        more, names = value_at("more_scenarios"), {scenario.name for scenario in scenarios}
        scenarios += tuple(x for x in scenarios_from(*more, self.required) if x.name not in names)
        ignored = tuple(ignored_rules(*at("ignore_rules")))
        off = {rule if isinstance(rule, str) else rule.key for rule in ignored}
        own_rules = [rule for rule in declared_rules(front) if not off & {rule.kind, rule.key}]
        filed = (x for name, path in own_tool_files(front) for x in self._tools(front, name, path))
        tools = distinct(*self._tools(*value_at("tools")), *own_tools(front, file_name), *filed)
        sampling = own_sampling(front)
        report_forced_tools(front)
        self.describing += [at("tools")[0], front]
        return Settings(
            model=data.get("model", own_model(front)),
            scenarios=scenarios,
            rules=(*listed_rules(*at("rules")), *own_rules),
            keep=tuple(phrase for phrase in data.get("keep", ()) if phrase),
            granularity=data.get("granularity", "sentence"),
            embeddings=data.get("embeddings", "tfidf"),
            max_tokens=int(data["max_tokens"]) if "max_tokens" in data else own_token_limit(front),
            ignore_rules=ignored,
            defaults=defaults,
            ignore_checks=tuple(code for code in data.get("ignore_checks", ()) if code),
            declared=declared_inputs(front),
            tools=tools or self._log.tools,
            logged_replies=self._log.replies,
            drafts=data.get("drafts", True),
            columns=self._columns,
            sampling=replace(
                sampling,
                temperature=float(data.get("temperature", 0)),
                reasoning=data.get("reasoning", sampling.reasoning),
            ),
            own_temperature=own_temperature(front),
            threads=thread_inputs(front),
            answer=_answer(*at("answer")),
        )

    def _own_layers(self, front: Document, beside: Source | None, name: str) -> list[_Layer]:
        """The first that has a setting decides it."""
        self._documents.append(front)
        inline = front.key_spans.get(("ablato",))
        if beside and inline:
            message = f"Settings are both here and in {beside.name}. Keep one of the two."
            front.report(inline, message)
        if inline or not beside:
            return [self._layer(front, ("ablato",), SETTINGS)]
        whole = self._layer(self._document(beside), (), SETTINGS_FILE)
        one = whole.data.get("prompts", {}).get(name) or {}
        given = {key: value for key, value in one.items() if value is not None}
        return [_Layer(whole.document, ("prompts", name), given), whole]

    def _document(self, source: Source) -> Document:
        self._documents.append(read_yaml(crossed_out(source.text), file=source))
        return self._documents[-1]

    def _layer(
        self,
        document: Document,
        path: Path,
        schema: Schema,
        overruled: Mapping[str, Any] | None = None,
    ) -> _Layer:
        raw = document.at(*path)
        if isinstance(listed := as_mapping(raw).get("tools"), list):
            raw = {**raw, "tools": list(map(in_own_shape, listed))}
        data = (None if raw is None else validated(document, raw, path, schema)) or {}
        kept = {
            key: x for key, x in data.items() if x is not None and not (overruled or {}).get(key)
        }
        return _Layer(document, path, kept)

    def _read_response_format(self, front: Document) -> None:
        """Prompty may keep it in a file of its own."""
        if self.read_value and file_named(named := front.at(*RESPONSE_FORMAT)):
            try:
                front.at(*RESPONSE_FORMAT[:-1])[RESPONSE_FORMAT[-1]] = with_files(
                    named, self.read_value
                )
            except InputError as error:
                front.report(front.span(RESPONSE_FORMAT), str(error))

    def _defaults(self, front: Document) -> dict[str, object]:
        if self.read_value is None:
            return input_defaults(front)
        try:
            sample = with_files(front.at("sample"), self.read_value)
            return {**with_files(input_defaults(front), self.read_value), **as_mapping(sample)}
        except InputError as error:
            front.report(front.span(("sample",)), str(error), severity="warning")
            return input_defaults(front)

    def _with_files(
        self, scenarios: tuple[Scenario, ...], document: Document, given: Any, path: Path
    ) -> tuple[Scenario, ...]:
        read = self.read_value
        if read is None or not any("file:" in str(scenario.vars) for scenario in scenarios):
            return scenarios
        folder = given[: given.rfind("/") + 1] if isinstance(given, str) else ""

        def read_near(name: str) -> Source | None:
            return (read(folder + name) if folder else None) or read(name)

        try:
            return tuple(replace(x, vars=with_files(x.vars, read_near)) for x in scenarios)
        except InputError as error:
            document.report(document.span(path), str(error))
            return scenarios

    def _file(
        self, document: Document, written: str, path: Path, keys: Collection[str] | None
    ) -> Source | Log | None:
        try:
            return self.read_file(written, keys) if self.read_file else None
        except InputError as error:
            document.report(document.span(path), str(error))
            return None

    def _tools(self, document: Document, entries: Any, path: Path) -> Iterable[Tool]:
        if not isinstance(entries, str):
            return configured_tools(document, entries, path)
        if not isinstance(source := self._file(document, entries, path, None), Source):
            return ()
        file, tools = tools_in_file(source)
        self._documents.append(file)
        self.describing.append(file)
        return tools

    def _scenarios(self, document: Document, entries: Any, path: Path) -> tuple[Scenario, ...]:
        if not isinstance(entries, str):
            return scenarios_from(document, entries, path, self.required)
        source = self._file(
            document, entries, path, (*self.variables, *dict(self._columns).values())
        )
        if source is None:
            return ()
        if isinstance(source, Log):
            for note in source.notes:
                document.report(document.span(path), note, "log", "warning")
            self._log = source
            return source.scenarios
        file, scenarios = scenarios_in_file(source, self.variables, self.required, self._columns)
        self._documents.append(file)
        if not file.data and not file.problems:
            message = "This file holds no scenario. Add some to it."
            document.report(document.span(path), message, severity="warning")
        return scenarios
