# caught by: the log
# builds on: reference.py
class MemoryStore(MemoryStore):
    def write(self, record):
        self.append(self.path, json.dumps(record))
