"""How long oversized requests take to be refused, under a memory cap. Linux only.

python -m benchmarks.refusals
"""

import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.support import oversized
from tests.support.process import Installation, graphql

ROUNDS = 3


def timed(work, *arguments):
    started = time.perf_counter()
    return work(*arguments), (time.perf_counter() - started) * 1000


def measure(send, sender, bystander):
    """The outcome, its time, and the slowest of the requests that were served meanwhile."""
    with ThreadPoolExecutor(1) as aside:
        refusal, waits = aside.submit(timed, send, sender), []
        while not waits or not refusal.done():
            waits.append(timed(graphql, bystander, "{ me { id } }")[1])
    return *refusal.result(), max(waits)


def main():
    oversized.expanding_archive()
    oversized.crowded_archive()
    with tempfile.TemporaryDirectory() as folder:
        installation = Installation(Path(folder))
        with installation.serving() as server:
            token = installation.new_tenant("Benchmark")["token"]
            oversized.cap_memory(server.process.pid)
            print(f"Worst of {ROUNDS}, in ms:\n{'':36}{'refusal':>8}{'bystander':>11}")
            with server.client(token) as sender, server.client(token) as bystander:
                for name, (send, _) in oversized.REFUSALS.items():
                    rounds = [measure(send, sender, bystander) for _ in range(ROUNDS)]
                    outcomes, times, waits = zip(*rounds, strict=True)
                    print(f"{name:36}{max(times):8.0f}{max(waits):11.0f}  {outcomes[0]}")


if __name__ == "__main__":
    main()
