"""The real AstrBot, with a scripted model and a platform that records what is sent."""

import itertools
import json
import shutil
from unittest.mock import AsyncMock, patch

from astrbot.api import FunctionTool
from astrbot.api.event import AstrMessageEvent
from astrbot.api.message_components import At, Plain
from astrbot.api.platform import AstrBotMessage, MessageMember, MessageType, PlatformMetadata
from astrbot.core import LogBroker, astrbot_config, core_lifecycle, db_helper, pip_installer

NAME = "astrbot_plugin_guard"
SELF = "10000"
numbers = itertools.count(1)


class Event(AstrMessageEvent):
    def __init__(self, text, user, group, to_me):
        message = AstrBotMessage()
        message.type = MessageType.GROUP_MESSAGE if group else MessageType.FRIEND_MESSAGE
        message.self_id, message.group_id, message.message_id = SELF, group, str(next(numbers))
        message.sender, message.message_str = MessageMember(user, f"名字{user}"), text
        message.message = [At(qq=SELF), Plain(text)] if group and to_me else [Plain(text)]
        message.session_id, message.raw_message = group or user, None
        super().__init__(text, message, PlatformMetadata("test", "", "qq"), group or user)
        self.sent = []

    async def send(self, message):
        self.sent.append(message.get_plain_text())
        await super().send(message)

    async def send_streaming(self, generator, use_fallback=False):
        self.sent += [piece.get_plain_text() async for piece in generator]


class AstrBot:
    def __init__(self, root, upstream, run):
        self.root, self.upstream, self._run, self._configured = root, upstream, run, False
        provider = {"id": "scripted", "type": "openai_chat_completion", "enable": True}
        provider |= {"provider_type": "chat_completion", "model": "m", "key": ["none"]}
        astrbot_config["provider"] = [provider | {"api_base": upstream.url}]
        astrbot_config["provider_settings"]["streaming_response"] = True
        astrbot_config["platform_settings"]["rate_limit"]["count"] = 1000
        pip_installer.pip_install_arg = "--no-index"
        self._core = core_lifecycle.AstrBotCoreLifecycle(LogBroker(), db_helper)
        with (  # These two go online.
            patch.object(core_lifecycle, "update_llm_metadata", AsyncMock()),
            patch.object(core_lifecycle.html_renderer, "initialize", AsyncMock()),
        ):
            run(self._core.initialize())
        self._core.curr_tasks = []
        self._context = self._core.star_context
        schema = {"type": "object", "properties": {}}
        tool = FunctionTool(name="look_up", description="查", parameters=schema, handler=self._tool)
        self._context.provider_manager.llm_tools.func_list.append(tool)

    async def _tool(self, event):
        self.lookups += 1
        return "用户养了一只叫豆豆的狗"

    def upload(self, archive):
        """What the dashboard does with an uploaded file, which it then deletes."""
        copy = shutil.copy(archive, self.root / "upload.zip")
        self._run(self._core.plugin_manager.install_plugin_from_file(str(copy)))

    @property
    def plugin(self):
        return self._context.get_registered_star(NAME)

    @property
    def guard(self):
        return self.plugin.star_cls.guard

    def configure(self, **form):
        """What the dashboard does when the plugin's form is saved."""
        defaults = {key: field["default"] for key, field in self.plugin.config.schema.items()}
        self.plugin.config.save_config(defaults | form)
        succeeded, error = self._run(self._core.plugin_manager.reload(NAME))
        assert succeeded, error
        self._configured = bool(form)

    def reset(self):
        """New people in a new group, and the default settings."""
        if self._configured:
            self.configure()
        self.user, self.group, self.lookups = f"u{next(numbers)}", f"g{next(numbers)}", 0
        self.upstream.script.clear()
        self.upstream.requests.clear()

    def say(self, text, *, user=None, in_group=False, to_me=True):
        """Put a message through the pipeline, and return what was sent."""
        self._last = Event(text, user or self.user, self.group if in_group else None, to_me)
        self._run(self._core.pipeline_scheduler_mapping["default"].execute(self._last))
        return [text for text in self._last.sent if text]

    def saved(self):
        """AstrBot's own history of the last message's chat."""
        manager, origin = self._context.conversation_manager, self._last.unified_msg_origin
        current = self._run(manager.get_curr_conversation_id(origin))
        return json.loads(self._run(manager.get_conversation(origin, current)).history)

    def stop(self):
        self._run(self._core.stop())
