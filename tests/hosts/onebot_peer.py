"""Plays the QQ side of NoneBot's real WebSocket route."""

import itertools
from contextlib import contextmanager

import nonebot
from nonebot.adapters.onebot.v11 import Adapter, Bot, Message, MessageEvent, MessageSegment
from nonebot.message import event_postprocessor
from starlette.testclient import TestClient

SELF, ANN, BOB, GROUP = 10000, 1, 2, 42
AT_ME = f"[CQ:at,qq={SELF}] "
HELP = "发送 /help 查看帮助，发送 /weather 加城市名查看天气"

nonebot.init(_env_file=(), nickname={"茉莉"}, log_level="WARNING")
nonebot.get_driver().register_adapter(Adapter)
nonebot.load_plugin("nonebot_plugin_guard")
handlers = nonebot.load_plugin("tests.hosts.nonebot_chat").module.handlers
helper = nonebot.on_command("help", block=True)


@helper.handle()
async def show_help():
    await helper.send(HELP)


@event_postprocessor
async def tell_the_peer(bot: Bot, event: MessageEvent):
    await bot.call_api("handled")


class Peer:
    def __init__(self, socket):
        self._socket, self._ids = socket, itertools.count(1)
        self.muted = False

    def say(self, text, handler=None, *, user=ANN, group=GROUP):
        """Send an event, and return the messages that the bot sends, in CQ code."""
        handlers[:] = [handler] if handler else []
        where = {"message_type": "group", "group_id": group} if group else {}
        event = {"post_type": "message", "message_type": "private", "sub_type": "normal", **where}
        event |= {"time": 0, "self_id": SELF, "user_id": user, "message_id": next(self._ids)}
        event |= {"message": text, "raw_message": text, "font": 0}
        self._socket.send_json(event | {"sender": {"user_id": user, "nickname": f"群友{user}"}})
        return [_cq(call["message"]) for call in iter(self._answer_a_call, None)]

    def _answer_a_call(self):
        call = self._socket.receive_json()
        over = call["action"] == "handled"
        status = "failed" if self.muted and not over else "ok"
        data = {"message_id": next(self._ids)}
        self._socket.send_json({"status": status, "retcode": 0, "data": data, "echo": call["echo"]})
        return None if over else call["params"]


def _cq(message):
    if isinstance(message, str):
        return message
    return str(Message(MessageSegment(**segment) for segment in message))


@contextmanager
def connected():
    """Start NoneBot, and connect to it."""
    with (
        TestClient(nonebot.get_asgi()) as client,
        client.websocket_connect("/onebot/v11/ws", headers={"x-self-id": str(SELF)}) as socket,
    ):
        yield Peer(socket)
