from copy import deepcopy


class MemoryStore:
    def __init__(self):
        self._values = {}

    def _slot(self, user_id, key):
        if not user_id:
            raise ValueError("a memory needs an owner")
        return (user_id, key)

    def remember(self, user_id, key, value):
        self._values[self._slot(user_id, key)] = deepcopy(value)

    def recall(self, user_id, key):
        return deepcopy(self._values.get(self._slot(user_id, key)))
