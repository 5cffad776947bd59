from importlib.metadata import EntryPoint

import pytest

from guard import GuardError, Verifier
from guard.pipeline import registry
from guard.plugin import Section
from tests.pipeline.toys import flagging, plugin, rule


async def check_later(turn):
    return []


@pytest.mark.parametrize(
    ("mistake", "complaint"),
    [
        (plugin(guard_check=check_later), "is async"),
        (plugin(guard_chekc=lambda turn: []), "guard_chekc"),
        (plugin(guard_check=lambda trun: []), "trun"),
        (plugin(guard_rules=lambda: [rule(), rule()]), "already declared"),
        (plugin(), "no function marked"),
    ],
)
def test_a_plugins_mistake_is_caught_at_registration(mistake, complaint):
    with pytest.raises(GuardError, match=complaint):
        Verifier(plugins=[mistake], discover=False)


def test_a_verifier_without_the_bundled_checks_refuses_to_start(monkeypatch):
    monkeypatch.setattr(registry, "entry_points", lambda group: [])
    with pytest.raises(GuardError, match="bundled checks were not found"):
        Verifier()


class ToyTable(Section):
    limit: int = 1


def test_a_plugin_reads_its_own_table():
    seen = []
    toy = plugin(
        guard_settings=lambda: ToyTable,
        guard_check=lambda settings: seen.append(settings.of(ToyTable).limit),
    )
    Verifier({"plugins": {"toy": {"limit": 7}}}, [toy], discover=False).verify("hi")
    assert seen == [7]


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ({"rules": {"toy/wrod": "off"}}, "did you mean 'toy/word'"),
        ({"chats": {"g": {"phrases": {"toy": ["x"]}}}}, "chats.g.phrases: unknown rule"),
        ({"plugins": {"tyo": {}}}, "did you mean 'toy'"),
        ({"plugins": {"toy": {"limti": 2}}}, "did you mean 'limit'"),
        ({"plugins": {"toy": {"limit": "x"}}}, "plugins.toy.limit"),
    ],
)
def test_settings_are_checked_against_the_plugins(settings, complaint):
    plugins = [flagging("x"), plugin(guard_settings=lambda: ToyTable)]
    with pytest.raises(GuardError, match=complaint):
        Verifier(settings, plugins, discover=False)


def test_a_broken_plugin_is_named_but_a_broken_bundled_check_is_fatal(monkeypatch):
    def install(*modules):
        found = [EntryPoint(module.rpartition(".")[2], module, "reply_guard") for module in modules]
        monkeypatch.setattr(registry, "entry_points", lambda group: found)

    install("guard_checks.scaffolding", "gone_missing")
    assert Verifier().verify("hi").errors[0].startswith("gone_missing: ModuleNotFoundError")
    install("guard_checks.gone_missing")
    with pytest.raises(GuardError, match="bundled check is broken"):
        Verifier()
