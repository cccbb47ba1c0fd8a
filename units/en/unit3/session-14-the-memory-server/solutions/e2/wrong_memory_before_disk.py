# caught by: a full disk
# builds on: reference.py
class MemoryStore(MemoryStore):
    def commit(self, memory, expected_revision):
        with self.lock:
            record = self.next_record(memory, expected_revision)
            self.keep(record)
            self.write(record)
        return dict(record)
