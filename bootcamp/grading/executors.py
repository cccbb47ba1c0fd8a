"""Where jobs run: threads here, each minding one kernel, or the workers of a Dask cluster."""

import contextlib
import os
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass

import psutil

from bootcamp.runner.inside import MARK_VARIABLE
from bootcamp.runner.sandbox import CleanRoom, Sandbox
from bootcamp.system.environment import require_extra
from bootcamp.system.errors import BootcampError

_CONNECT_SECONDS = 10
_WORKER_SECONDS = 60


@dataclass(frozen=True)
class Pool:
    executor: Executor
    width: Callable[[], int]  # how many jobs it can run at once; a cluster's can change


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextlib.contextmanager
def local_pool(confinement: CleanRoom, width: int) -> Iterator[Pool]:
    if isinstance(confinement, Sandbox):
        confinement.require()
    with ThreadPoolExecutor(width) as executor:
        try:
            yield Pool(executor, lambda: width)
        except BaseException:
            executor.shutdown(wait=False, cancel_futures=True)
            _end_kernels_until(executor)
            raise


@contextlib.contextmanager
def cluster_pool(confinement: CleanRoom, address: str) -> Iterator[Pool]:
    require_extra("cluster", "distributed")
    from distributed import Client

    try:
        client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise BootcampError(
            f"no Dask scheduler answers at {address} ({error}). Start one, or check the address."
        ) from None

    def width() -> int:
        try:
            client.wait_for_workers(1, timeout=_WORKER_SECONDS)
            return max(1, sum(client.nthreads().values()))
        except Exception:  # Dask has many ways to say that it has lost its scheduler
            raise BootcampError(
                f"the cluster at {address} has no workers, or is gone. Start it and run this "
                "again: finished notebooks are kept."
            ) from None

    with client:
        width()
        if isinstance(confinement, Sandbox):
            client.run(confinement.require)
        yield Pool(client.get_executor(pure=False), width)


def _end_kernels_until(executor: Executor) -> None:
    """After Ctrl-C: a run whose kernels keep dying soon gives up, and tidies as it goes."""
    with ThreadPoolExecutor(1) as watcher:
        idle = watcher.submit(executor.shutdown)
        while not idle.done():
            for child in psutil.Process().children():
                with contextlib.suppress(psutil.Error):
                    if MARK_VARIABLE in child.environ():
                        child.kill()
            with contextlib.suppress(TimeoutError):
                idle.result(timeout=0.05)
