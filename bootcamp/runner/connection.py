"""Talking to a kernel through nbclient, with a watch on its time, memory and life."""

import asyncio
import contextlib
import queue
import time
from collections.abc import Coroutine
from dataclasses import dataclass, field
from typing import Any, Literal

from bootcamp.runner.imports import without
from bootcamp.runner.inside import SCENARIO_REQUEST
from bootcamp.runner.process import START_SECONDS, KernelProcess
from bootcamp.system.files import MEGABYTE

# jsonschema imports these format checkers whenever they are installed; the first takes seconds.
with without("rfc3987_syntax", "rfc3986_validator", "isoduration"):
    import zmq.asyncio
    from jupyter_client.asynchronous.client import AsyncKernelClient
    from nbclient import NotebookClient
    from nbformat import NotebookNode

MEMORY_BYTES = 2048 * MEGABYTE
_INTERRUPT_SECONDS = 2.0
_POLL_SECONDS = 0.05
_MOST_STRETCH = 10  # how far waiting for a free core may stretch a time limit

Ending = Literal["replied", "interrupted", "stuck", "died", "out of memory"]


@dataclass(frozen=True)
class Outcome:
    ending: Ending
    seconds: float
    reply: dict[str, Any] = field(default_factory=dict)

    @property
    def lost_kernel(self) -> bool:
        return self.ending not in ("replied", "interrupted")


class _Client(AsyncKernelClient):
    async def is_alive(self) -> bool:
        return True  # Connection watches the process itself, far more often than nbclient would


class Connection:
    def __init__(self, process: KernelProcess) -> None:
        self._process = process
        # pyzmq needs a selector loop, which is not the default on Windows.
        self._runner = asyncio.Runner(loop_factory=asyncio.SelectorEventLoop)
        # Ending a run early cancels nbclient's tasks, which the loop would log as a dead kernel.
        self._runner.get_loop().set_exception_handler(lambda *_: None)
        self._context = zmq.asyncio.Context()
        self._context.setsockopt(zmq.MAXMSGSIZE, MEGABYTE)
        self._context.setsockopt(zmq.RECONNECT_IVL, -1)  # a cell could swap the socket's file
        self._client = _Client(context=self._context)
        self._notebook = NotebookClient(
            NotebookNode(cells=[None], metadata=NotebookNode()),
            allow_errors=True,
            timeout=None,
            record_timing=False,
            on_cell_executed=self._keep_reply,
        )
        self._notebook.kc = self._client
        self._reply: dict[str, Any] = {}

    def open(self) -> None:
        address: Any = self._process.address() | {"key": self._process.key}
        self._client.load_connection_info(address)
        self._client.allow_stdin = False
        if self._watched(self._handshake(), START_SECONDS).ending != "replied":
            raise self._process.start_error()

    def run_cell(self, source: str, seconds: float) -> Outcome:
        return self._watched(self._execute(source), seconds)

    def run_scenario(self, exercise: str, position: int, seconds: float) -> Outcome:
        content = {"exercise": exercise, "position": position}
        return self._watched(self._request(SCENARIO_REQUEST, content), seconds)

    def close(self) -> None:
        self._runner.close()
        self._context.destroy(linger=0)

    async def _handshake(self) -> dict[str, Any]:
        """Status messages sent before our subscription lands are lost, so ask until one comes."""
        status = self._client.iopub_channel
        for channel in (status, self._client.shell_channel):
            channel.socket.linger = 0  # or closing waits a second for a kernel that is gone
        while True:
            await self._request("kernel_info_request", {})
            with contextlib.suppress(queue.Empty):
                return dict(await status.get_msg(timeout=_POLL_SECONDS))

    async def _request(self, kind: str, content: dict[str, Any]) -> dict[str, Any]:
        message = self._client.session.msg(kind, content)
        self._client.shell_channel.send(message)
        while True:
            reply = await self._client.shell_channel.get_msg()
            if reply["parent_header"].get("msg_id") == message["header"]["msg_id"]:
                return dict(reply["content"])

    async def _execute(self, source: str) -> dict[str, Any]:
        cell = NotebookNode(cell_type="code", source=source, metadata=NotebookNode())
        await self._notebook.async_execute_cell(cell, 0)
        return self._reply

    def _keep_reply(self, execute_reply: dict[str, Any], **_: object) -> None:
        self._reply = dict(execute_reply["content"])

    def _watched(self, work: Coroutine[None, None, dict[str, Any]], seconds: float) -> Outcome:
        return self._runner.run(self._watch(work, seconds))

    async def _watch(self, work: Coroutine[None, None, dict[str, Any]], seconds: float) -> Outcome:
        task = asyncio.ensure_future(work)
        started, queued = time.monotonic(), self._process.seconds_queued()
        interrupted_at = None
        try:
            while True:
                await asyncio.wait([task], timeout=_POLL_SECONDS)
                elapsed = time.monotonic() - started
                # A busy machine is not the student's fault: time spent queueing is not charged.
                waited = max(0.0, self._process.seconds_queued() - queued)
                spent = max(elapsed - waited, elapsed / _MOST_STRETCH)
                if task.done() and task.exception() is None:
                    ending: Ending = "replied" if interrupted_at is None else "interrupted"
                    return Outcome(ending, spent, task.result())
                if task.done() or not self._process.is_alive():
                    return Outcome("died", spent)
                if self._process.memory() > MEMORY_BYTES:
                    return Outcome("out of memory", spent)
                if interrupted_at is None and spent > seconds:
                    interrupted_at = spent
                    self._process.interrupt()
                if interrupted_at is not None and spent > interrupted_at + _INTERRUPT_SECONDS:
                    return Outcome("stuck", spent)
        finally:
            task.cancel()
            await asyncio.gather(task, return_exceptions=True)
