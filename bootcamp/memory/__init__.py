"""The memory workbench: a revisioned store, and its REST and MCP doors."""

from bootcamp.memory.errors import Conflict, WorkbenchError
from bootcamp.memory.store import MemoryStore

__all__ = ["Conflict", "MemoryStore", "WorkbenchError"]
