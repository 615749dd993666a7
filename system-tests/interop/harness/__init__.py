"""Real NexQ processes on loopback, and NintendoClients to play against them."""

from harness.client import (
    Diagnostics,
    Notifications,
    Player,
    Probes,
    assert_revoked,
    assert_ticket_dropped,
    authenticate,
    disconnected,
    eventually,
    hpp,
    login,
    make,
    open_ticket,
    player,
    present,
    refused,
    ticket,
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
    "assert_revoked",
    "assert_ticket_dropped",
    "authenticate",
    "disconnected",
    "eventually",
    "free_port",
    "hpp",
    "login",
    "make",
    "open_ticket",
    "password",
    "player",
    "present",
    "refused",
    "require",
    "ticket",
]
