# caught by: a list edited after storing or after reading
# builds on: reference.py
class MemoryStore(MemoryStore):
    def recall(self, user_id, key):
        return self._values.get(self._slot(user_id, key))
