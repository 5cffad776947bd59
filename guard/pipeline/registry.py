"""Loads plugins, and catches their mistakes before the first reply."""

import inspect
import logging
from collections.abc import Iterable, Iterator, Mapping
from importlib.metadata import entry_points
from typing import Any

import pluggy
from pydantic import BaseModel

from guard import hookspecs
from guard.errors import GuardError, unknown, validated
from guard.rules import Rule
from guard.settings import Settings

log = logging.getLogger("guard")

_BUNDLED = "guard_checks."


class Registry:
    """The plugins of one verifier, and the rules that they declare."""

    def __init__(self, plugins: Iterable[object] = (), *, discover: bool = True) -> None:
        self._manager = pluggy.PluginManager(hookspecs.PROJECT)
        self._manager.add_hookspecs(hookspecs)
        self.broken: list[str] = []
        """Installed plugins that could not be imported, each as ``name: error``."""
        for plugin in plugins:
            self._register(plugin, _name_of(plugin))
        if discover:
            self._discover()
        self.rules: dict[str, Rule] = {}
        self.rules_by_plugin: dict[str, list[Rule]] = {}
        for hook in self.implementations("guard_rules"):
            self._declare(hook.plugin_name, list(call(hook)))
        self.declared = tuple(sorted(self.rules.values(), key=lambda rule: rule.check))

    def implementations(self, hook: str) -> list[pluggy.HookImpl]:
        """A hook's implementations, in pluggy's order. Calling them singly keeps them apart."""
        return list(reversed(getattr(self._manager.hook, hook).get_hookimpls()))

    def bind(self, settings: Settings) -> Settings:
        """Check the settings against the plugins, and turn each plugin's table into its model."""
        checks = {rule.check for rule in self.rules.values()}
        policies = {"": settings, **{f"chats.{key}.": p for key, p in settings.chats.items()}}
        for prefix, policy in policies.items():
            _require_known("rule", policy.rules, {*self.rules, *checks}, f"{prefix}rules")
            _require_known("rule", policy.phrases, set(self.rules), f"{prefix}phrases")
        models = {hook.plugin_name: call(hook) for hook in self.implementations("guard_settings")}
        _require_known("plugin", settings.plugins, set(models), "plugins")
        tables = {
            name: _table(model, settings.plugins.get(name, {}), f"plugins.{name}")
            for name, model in models.items()
        }
        return settings.model_copy(update={"plugins": tables})

    def _discover(self) -> None:
        found = sorted(entry_points(group=hookspecs.PROJECT), key=lambda entry: entry.name)
        if not any(entry.value.startswith(_BUNDLED) for entry in found):
            raise GuardError(
                "the bundled checks were not found, so nothing would be checked. "
                "Install reply-guard with pip rather than copying its folder"
            )
        for entry in found:
            if self._manager.has_plugin(entry.name):
                continue  # One that the caller passed takes the place of its namesake.
            try:
                plugin = entry.load()
            except Exception as error:
                if entry.value.startswith(_BUNDLED):  # Carrying on would pass every reply.
                    raise GuardError(
                        f"a bundled check is broken: {describe(entry.name, error)}"
                    ) from error
                log.exception("plugin %s could not be loaded", entry.name)
                self.broken.append(describe(entry.name, error))
            else:
                if not self._manager.is_registered(plugin):
                    self._register(plugin, entry.name)

    def _register(self, plugin: object, name: str) -> None:
        try:
            self._manager.register(plugin, name)
            self._manager.check_pending()
        except (pluggy.PluginValidationError, ValueError) as error:
            raise GuardError(f"plugin {name}: {error}") from None
        hooks = list(self._hooks_of(plugin))
        if not hooks:
            raise GuardError(f"plugin {name}: it has no function marked with @hookimpl")
        for hook_name, hook in hooks:
            function = hook.function
            if inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function):
                raise GuardError(f"plugin {name}: {hook_name} is async, but hooks are sync")
            if hook.wrapper or hook.hookwrapper:
                raise GuardError(f"plugin {name}: {hook_name} is a wrapper; use guard_review")

    def _hooks_of(self, plugin: object) -> Iterator[tuple[str, pluggy.HookImpl]]:
        for caller in self._manager.get_hookcallers(plugin) or ():
            yield from ((caller.name, h) for h in caller.get_hookimpls() if h.plugin is plugin)

    def _declare(self, plugin: str, rules: list[Rule]) -> None:
        for rule in rules:
            if not isinstance(rule, Rule):
                raise GuardError(f"plugin {plugin}: guard_rules gave a {type(rule).__name__}")
            if rule.id in self.rules:
                raise GuardError(f"plugin {plugin}: the rule {rule.id} is already declared")
            self.rules[rule.id] = rule
        self.rules_by_plugin[plugin] = rules


def call(hook: pluggy.HookImpl, **arguments: object) -> Any:
    """Call one implementation with the arguments that it names."""
    return hook.function(*[arguments[name] for name in hook.argnames])


def describe(plugin: str, error: Exception) -> str:
    """One line for `Verdict.errors`."""
    return f"{plugin}: {type(error).__name__}: {error}"


def _name_of(plugin: object) -> str:
    name = getattr(plugin, "name", None) or getattr(plugin, "__name__", type(plugin).__name__)
    return str(name).rpartition(".")[2]


def _require_known(what: str, given: Iterable[str], known: set[str], field: str) -> None:
    for name in given:
        if name not in known:
            raise GuardError(unknown(what, name, known), field=field)


def _table(model: type[BaseModel], given: object, field: str) -> BaseModel:
    if isinstance(given, Mapping):
        _require_known("setting", given, set(model.model_fields), field)
    return validated(model, given, within=field)
