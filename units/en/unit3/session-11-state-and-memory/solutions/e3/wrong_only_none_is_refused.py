# caught by: a missing user_id
# builds on: reference.py
class MemoryStore(MemoryStore):
    def _slot(self, user_id, key):
        if user_id is None:
            raise ValueError("a memory needs an owner")
        return (user_id, key)
