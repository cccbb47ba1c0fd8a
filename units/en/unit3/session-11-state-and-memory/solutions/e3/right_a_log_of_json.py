import json


class MemoryStore:
    def __init__(self):
        self.log = []

    def remember(self, user_id, key, value):
        if user_id in ("", None):
            raise ValueError("whose memory is this?")
        self.log.append(json.dumps([user_id, key, value]))

    def recall(self, user_id, key):
        if user_id in ("", None):
            raise ValueError("whose memory is this?")
        for owner, name, value in map(json.loads, reversed(self.log)):
            if (owner, name) == (user_id, key):
                return value
