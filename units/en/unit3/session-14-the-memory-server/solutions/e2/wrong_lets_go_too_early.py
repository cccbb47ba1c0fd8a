# caught by: two writers
# builds on: reference.py
class MemoryStore(MemoryStore):
    def commit(self, memory, expected_revision):
        with self.lock:
            record = self.next_record(memory, expected_revision)
            self.write(record)
        self.keep(record)
        return dict(record)
