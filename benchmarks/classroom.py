"""Thirty visitors on one server, on loopback, each moving a slider every few seconds.

They speak Streamlit's own protocol, since thirty browsers would take the server's cores.
"""

import asyncio
import random
import time

import numpy as np
import psutil
import websockets
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

import robust_core as rc
from benchmarks.measure import duration, table
from tests.browser import driver

VISITORS, MINUTES = 30, 5


async def _visit(url: str, seed: int, waits: list[float], pages: list[tuple[int, float, str]]) -> None:
    rng, end = random.Random(seed), time.monotonic() + 60 * MINUTES
    request, slider = BackMsg(), None
    request.rerun_script.query_string = f"seed={seed}"
    await asyncio.sleep(rng.uniform(0, 10))
    async with websockets.connect(f"ws{url[4:]}/_stcore/stream", subprotocols=["streamlit"], max_size=None) as socket:
        while time.monotonic() < end:
            gamma, text = rng.randrange(61) / 200 if slider else 0.1, ""
            del request.rerun_script.widget_states.widgets[:]
            if slider:
                request.rerun_script.widget_states.widgets.add(id=slider).double_array_value.data.append(gamma)
            started = time.monotonic()
            await socket.send(request.SerializeToString())
            while True:
                reply = ForwardMsg.FromString(await asyncio.wait_for(socket.recv(), 120))
                element, kind = reply.delta.new_element, reply.WhichOneof("type")
                if reply.metadata.cacheable and reply.hash not in request.rerun_script.cached_message_hashes:
                    request.rerun_script.cached_message_hashes.append(reply.hash)
                if kind == "page_info_changed":
                    request.rerun_script.query_string = reply.page_info_changed.query_string
                if element.slider.label.startswith("Corruption"):
                    slider = element.slider.id
                text += element.text.body + "EXCEPTION" * element.HasField("exception")
                if kind == "script_finished" and reply.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY:
                    break
            waits.append(time.monotonic() - started)
            pages.append((seed, gamma, text))
            await asyncio.sleep(rng.uniform(2, 6))


async def _teach(url: str, server: psutil.Process) -> list[str]:
    waits: list[float] = []
    pages: list[tuple[int, float, str]] = []
    lesson, memory = asyncio.gather(*(_visit(url, seed, waits, pages) for seed in range(VISITORS))), []
    for _ in range(MINUTES):
        await asyncio.sleep(60)
        memory.append(f"{server.memory_info().rss / 1e6:.0f}")
    await lesson
    foreign = sum(
        f"Corrupted: {rc.simulate(gamma=gamma, seed=seed).rate:.1%}" not in text for seed, gamma, text in pages
    )
    errors = sum("EXCEPTION" in text for _, _, text in pages)
    return [
        f"{len(waits):,}",
        *map(duration, np.quantile(waits, [0.5, 0.95, 1])),
        str(errors),
        str(foreign),
        ", ".join(memory),
    ]


def main() -> None:
    with driver.serve() as (url, process):
        row = asyncio.run(_teach(url, psutil.Process(process.pid)))
    table(
        ["Updates", "Median", "95th percentile", "Slowest", "Errors", "Pages not the visitor's own", "MB each minute"],
        [row],
    )
