# caught by: a key nobody stored
# builds on: reference.py
class MemoryStore(MemoryStore):
    def recall(self, user_id, key):
        return deepcopy(self._values[self._slot(user_id, key)])
