import copy


class MemoryStore:
    def __init__(self):
        self.users = {}

    def remember(self, user_id, key, value):
        if user_id is None or user_id.strip() == "":
            raise ValueError("user_id is required")
        self.users.setdefault(user_id, {})[key] = copy.deepcopy(value)

    def recall(self, user_id, key):
        if user_id is None or user_id.strip() == "":
            raise ValueError("user_id is required")
        try:
            return copy.deepcopy(self.users[user_id][key])
        except KeyError:
            return None
