# caught by: revisions
# builds on: reference.py
class MemoryStore(MemoryStore):
    def next_record(self, memory, expected_revision):
        current = self.latest.get((memory["namespace"], memory["id"]), {"revision": 0})["revision"]
        if expected_revision < current:
            raise Conflict("stale")
        return {**memory, "revision": current + 1}
