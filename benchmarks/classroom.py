"""Thirty visitors on one server, on loopback, each dragging γ every few seconds.

They speak Streamlit's own protocol, since thirty browsers would take the server's cores, and ask as stage.js does.
"""

import asyncio
import json
import random
import time
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import psutil
import websockets
from streamlit.components.v2.bidi_component.main import _make_trigger_id
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

import robust_core as rc
from benchmarks.measure import duration, table
from tests.browser import driver

VISITORS, SECONDS, MEMORY_READINGS = 30, 120, 6
DRAG_SECONDS, REST_SECONDS, PROMPT_SECONDS = (0.5, 1.5), (2, 6), 2


class Drag(NamedTuple):
    wait: float  # from letting go to the finished picture
    own: bool
    rate: float  # pictures a second


class Visitor:
    def __init__(self, socket: Any, seed: int) -> None:
        self.socket, self.message, self.asker, self.asked = socket, BackMsg(), "", 0
        self.message.rerun_script.query_string = f"seed={seed}"

    async def ask(self, **request: Any) -> dict[str, Any]:
        """Send a request, or with none open the page, and wait for the frame that answers it."""
        rerun, self.asked = self.message.rerun_script, self.asked + 1
        del rerun.widget_states.widgets[:]
        if request:
            events = json.dumps([{"event": "ask", "value": request | {"id": self.asked}}])
            rerun.widget_states.widgets.add(id=_make_trigger_id(self.asker, "events"), json_trigger_value=events)
        await self.socket.send(self.message.SerializeToString())
        while True:
            reply = ForwardMsg.FromString(await self.socket.recv())
            element = reply.delta.new_element
            if element.HasField("exception"):
                raise RuntimeError(element.exception.message)
            if reply.HasField("page_info_changed"):
                rerun.query_string = reply.page_info_changed.query_string
            if (component := element.bidi_component).component_name == "stage_requests":
                self.asker = component.id
            if component.component_name == "stage":
                frame = json.loads(component.bytes)
                if frame["answers"] == (self.asked if request else None):
                    return frame


async def _visit(url: str, seed: int, drags: list[Drag]) -> None:
    rng, end, gamma = random.Random(seed), time.monotonic() + SECONDS, 0.1
    await asyncio.sleep(rng.uniform(0, 10))
    async with websockets.connect(f"ws{url[4:]}/_stcore/stream", subprotocols=["streamlit"], max_size=None) as socket:
        visitor = Visitor(socket, seed)
        await visitor.ask()
        while time.monotonic() < end:
            await asyncio.sleep(rng.uniform(*REST_SECONDS))
            start, gamma, pictures = gamma, rng.randrange(61) / 200, 0
            began, lasts = time.monotonic(), rng.uniform(*DRAG_SECONDS)
            with suppress(TimeoutError):
                async with asyncio.timeout(lasts):
                    while True:
                        passing = start + (gamma - start) * min((time.monotonic() - began) / lasts, 1)
                        await visitor.ask(values={"gamma": round(200 * passing) / 200})
                        pictures += 1
            released = time.monotonic()
            frame = await visitor.ask(values={"gamma": gamma}, settled=True)
            while frame["unfinished"]:
                frame = await visitor.ask(values={}, settled=True, patient=True)
            wait = time.monotonic() - released
            own = f"Corrupted: {rc.simulate(gamma=gamma, seed=seed).rate:.1%}" in json.dumps(frame)
            drags.append(Drag(wait, own, pictures / lasts))


async def _teach(url: str, server: psutil.Process) -> dict[str, str]:
    drags: list[Drag] = []
    lesson, memory = asyncio.gather(*(_visit(url, seed, drags) for seed in range(VISITORS))), []
    for _ in range(MEMORY_READINGS):
        await asyncio.sleep(SECONDS / MEMORY_READINGS)
        memory.append(f"{server.memory_info().rss / 1e6:.0f}")
    await asyncio.wait_for(lesson, 120)
    waits = np.array([drag.wait for drag in drags])
    return {
        "Drags": f"{len(drags):,}",
        f"Final pictures within {PROMPT_SECONDS} s": f"{np.mean(waits <= PROMPT_SECONDS):.1%}",
        **dict(
            zip(
                ["Median", "95th percentile", "Slowest"], map(duration, np.quantile(waits, [0.5, 0.95, 1])), strict=True
            )
        ),
        "Pictures a second in a drag": f"{np.mean([drag.rate for drag in drags]):.1f}",
        "Not the visitor's own": str(sum(not drag.own for drag in drags)),
        f"MB every {SECONDS // MEMORY_READINGS} s": ", ".join(memory),
    }


def main() -> None:
    with driver.serve() as (url, process):
        row = asyncio.run(_teach(url, psutil.Process(process.pid)))
    table(list(row), [list(row.values())])
