"""What each cell did. Output is counted and dropped here, so none of it reaches the checker."""

import io
import os
import sys
from typing import Any

from bootcamp.runner.inside import MARK_VARIABLE


class Ledger:
    """Stands between the kernel and its sockets, and adds its counts to each cell's reply."""

    def __init__(self, session: Any) -> None:
        self.printed = 0
        self.skipped_install = False
        self.forked = False
        self._cells_started = 0
        self._run = os.environ[MARK_VARIABLE]
        self._send = session.send
        object.__setattr__(session, "send", self._filter)
        self._drains = _Drain(self, 1), _Drain(self, 2)
        self.take_streams()
        if sys.platform != "win32":
            os.register_at_fork(after_in_parent=lambda: setattr(self, "forked", True))

    def take_streams(self) -> None:
        """A cell may leave `sys.stdout` closed or None, and the kernel would then never reply."""
        sys.stdout, sys.stderr = self._drains

    def set_mark(self, mark: str) -> None:
        os.environ[MARK_VARIABLE] = self._run + mark

    def _filter(self, stream: Any, kind: Any, content: Any = None, *rest: Any, **named: Any) -> Any:
        name, body = (
            (kind, content) if isinstance(kind, str) else (kind["msg_type"], kind["content"])
        )
        if name == "execute_input":
            self.printed, self.skipped_install, self.forked = 0, False, False
            self._cells_started += 1
            self.set_mark(str(self._cells_started))
        elif name == "execute_reply":
            content = self._reply(body)
        elif name in ("display_data", "update_display_data", "execute_result"):
            self.printed += sum(len(str(value)) for value in body.get("data", {}).values())
        if name == "status" or name.endswith("_reply"):
            return self._send(stream, kind, content, *rest, **named)
        return None

    def _reply(self, original: dict[str, Any]) -> dict[str, Any]:
        error = {
            key: str(original[key])[:1000].encode("utf-8", "replace").decode("utf-8")
            for key in ("status", "ename", "evalue")
            if key in original
        }
        return error | {
            "printed": self.printed,
            "skipped_install": self.skipped_install,
            "forked": self.forked,
        }


class _Drain(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, ledger: Ledger, descriptor: int) -> None:
        self._ledger = ledger
        self._descriptor = descriptor

    def write(self, text: str) -> int:
        self._ledger.printed += len(text)
        return len(text)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._descriptor

    def close(self) -> None:
        """The kernel flushes this stream after every cell, so it stays open."""
