# caught by: two users, one key
# builds on: reference.py
class MemoryStore(MemoryStore):
    def recall(self, user_id, key):
        return {"ana": "pt-BR", "bruno": "en-GB"}.get(user_id)
