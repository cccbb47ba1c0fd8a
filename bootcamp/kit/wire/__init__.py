"""What is given for building a memory server: sockets, a worker process, words and pictures."""

from bootcamp.kit.wire.pictures import race_picture, slot_picture
from bootcamp.kit.wire.sockets import Request, Response, Server, http_request
from bootcamp.kit.wire.storage import Conflict, ScratchStore, append_line
from bootcamp.kit.wire.workers import score_worker
from bootcamp.memory.records import is_expired
from bootcamp.memory.text import words

__all__ = [
    "Conflict",
    "Request",
    "Response",
    "ScratchStore",
    "Server",
    "append_line",
    "http_request",
    "is_expired",
    "race_picture",
    "score_worker",
    "slot_picture",
    "words",
]
