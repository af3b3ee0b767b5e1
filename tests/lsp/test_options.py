import pytest

from ablato.app.planning.options import RunOptions
from ablato.errors import InputError
from ablato.lsp.options import read_options


def test_every_setting_is_read_and_a_clients_own_are_left_alone():
    section = {"model": "openai/x", "method": "classic", "maxCalls": 9, "maxCost": 0.5}
    section |= {"concurrency": 2, "trace": {"server": "off"}}
    assert read_options(section) == RunOptions(
        None, "classic", 9, 0.5, 2, origin="editor", default_model="openai/x"
    )


@pytest.mark.parametrize("section", [None, {}, [], {"model": "", "concurrency": None}])
def test_unset_settings_take_their_defaults(section):
    assert read_options(section) == RunOptions(origin="editor")


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("model", 4),
        ("method", "fast"),
        ("maxCalls", True),
        ("maxCalls", 0),
        ("maxCost", "5"),
        ("maxCost", float("nan")),
        ("concurrency", 1.5),
    ],
)
def test_a_bad_setting_is_named(key, value):
    with pytest.raises(InputError, match=rf"ablato\.{key} must be"):
        read_options({key: value})


def test_a_price_is_read_as_on_the_command_line():
    assert read_options({"price": "$0.5, 15"}).price == (0.5, 15)
    with pytest.raises(InputError, match="3,15"):
        read_options({"price": "cheap"})
