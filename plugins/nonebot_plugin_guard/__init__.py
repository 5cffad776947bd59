"""NoneBot2 with OneBot v11: checks what the chosen plugins send."""
# ruff: noqa: E402

from guard import require

require("nonebot.adapters.onebot.v11", extra="nonebot")

from nonebot.plugin import PluginMetadata

from nonebot_plugin_guard.answer import Answer
from nonebot_plugin_guard.config import Config
from nonebot_plugin_guard.hooks import get_guard, receive, worth_answering

__all__ = ["Answer", "get_guard", "receive", "worth_answering"]

__plugin_meta__ = PluginMetadata(
    name="回复守卫",
    description="发送前检查回复，拦下编造的记忆、记错的约定和复读",
    usage='在 .env 里写 GUARD_PLUGINS=["聊天插件的名字"]',
    type="library",
    config=Config,
    supported_adapters={"~onebot.v11"},
)
