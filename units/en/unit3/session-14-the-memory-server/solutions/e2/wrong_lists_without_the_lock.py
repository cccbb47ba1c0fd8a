# caught by: a reader and a writer
# builds on: reference.py
class MemoryStore(MemoryStore):
    def list(self, namespace):
        owned = [each for each in self.latest.values() if each["namespace"] == namespace]
        live = [dict(record) for record in owned if not is_expired(record)]
        return sorted(live, key=lambda record: record["id"])
