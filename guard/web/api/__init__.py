"""The routes of the HTTP API. Each is a thin call into `Guard` or its store."""

from guard.web.api import chats, folder, memories, records, service

ROUTERS = [module.router for module in (service, chats, memories, records, folder)]
