"""Real NexQ processes on loopback, and NintendoClients to play against them."""

from harness.client import (
    Diagnostics,
    Notifications,
    Player,
    Probes,
    authenticate,
    eventually,
    hpp,
    login,
    make,
    player,
    refused,
)
from harness.postgres import Postgres
from harness.server import DISTRIBUTION, ROOT, STOCK_PLUGINS, Server, password
from harness.system import free_port, require

__all__ = [
    "DISTRIBUTION",
    "ROOT",
    "STOCK_PLUGINS",
    "Diagnostics",
    "Notifications",
    "Player",
    "Postgres",
    "Probes",
    "Server",
    "authenticate",
    "eventually",
    "free_port",
    "hpp",
    "login",
    "make",
    "password",
    "player",
    "refused",
    "require",
]
