# caught by: a key nobody stored
# builds on: reference.py
class MemoryStore(MemoryStore):
    def recall(self, user_id, key):
        return super().recall(user_id, key) or None
