# caught by: two users, one key
# builds on: reference.py
class MemoryStore(MemoryStore):
    def remember(self, user_id, key, value):
        self._values.setdefault(self._slot(user_id, key), deepcopy(value))
