# caught by: an expired memory
# builds on: reference.py
class MemoryStore(MemoryStore):
    def keep(self, record):
        if not is_expired(record):
            super().keep(record)
