"""A chat plugin whose handler each test supplies."""

from nonebot import on_message

from nonebot_plugin_guard import worth_answering

chat = on_message(worth_answering(), priority=10, block=False)
handlers = []


@chat.handle()
async def answer():
    if handlers:
        await handlers.pop()(chat)
