# caught by: a missing user_id
# builds on: reference.py
class MemoryStore(MemoryStore):
    def recall(self, user_id, key):
        return deepcopy(self._values.get((user_id, key)))
