# caught by: a list edited after storing or after reading
# builds on: reference.py
class MemoryStore(MemoryStore):
    def remember(self, user_id, key, value):
        self._values[self._slot(user_id, key)] = value[:] if isinstance(value, list) else value
