# caught by: a list for each owner
# builds on: reference.py
class MemoryStore(MemoryStore):
    def commit(self, memory, expected_revision):
        super().commit(memory, expected_revision)
        return self.latest[memory["namespace"], memory["id"]]
