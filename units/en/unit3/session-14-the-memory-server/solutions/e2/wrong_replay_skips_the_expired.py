# caught by: a restart
# builds on: reference.py
class MemoryStore(MemoryStore):
    def replay(self):
        super().replay()
        self.latest = {}
        for line in self.path.read_bytes().splitlines():
            record = {key: value for key, value in json.loads(line).items() if key != "schema"}
            if not is_expired(record):
                self.keep(record)
