"""A scoreboard in memory that tells its players of each new record. It runs alone, and behind NexQ."""

import os
import secrets
from typing import Any

import anyio
from nintendo.nex import common, notification, ranking, rmc, settings

NEW_RECORD = 200000

best: dict[int, int] = {}
watchers: set[rmc.RMCClient] = set()


class Scores(ranking.RankingServer):
    async def upload_score(self, client: rmc.RMCClient, score: Any, unique_id: int) -> None:
        pid = client.pid() or 0
        is_record = score.score > max(best.values(), default=0)
        best[pid] = max(score.score, best.get(pid, 0))
        watchers.add(client)
        if is_record:
            event = notification.NotificationEvent()
            event.pid, event.type, event.param1 = pid, NEW_RECORD, score.score
            for watcher in list(watchers - {client}):
                await notification.NotificationClient(watcher).process_notification_event(event)

    async def get_approx_order(
        self, client: rmc.RMCClient, category: int, order: Any, score: int, unique_id: int, pid: int
    ) -> int:
        if not best:
            raise common.RMCError("Ranking::NotFound")
        return 1 + sum(other > score for other in best.values())

    async def logout(self, client: rmc.RMCClient) -> None:
        watchers.discard(client)


async def main() -> None:
    switch = os.environ.get("CONSOLE") == "switch"
    game = settings.load("switch" if switch else "default")
    game.configure("12345678", 40600 if switch else 30500, 0)
    # Alone, it takes the tickets that a login server has sealed with this key. NexQ ignores the address and the key.
    key = bytes.fromhex(os.environ.get("TICKET_KEY", secrets.token_hex(16)))
    async with rmc.serve(game, [Scores()], "127.0.0.1", int(os.environ.get("PORT", "60001")), key=key):
        print("ready", flush=True)
        await anyio.sleep_forever()


if __name__ == "__main__":
    anyio.run(main)
