"""The bundled checks. Each is a plugin like any other, and imports only `guard.plugin`."""
