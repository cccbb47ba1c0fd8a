# caught by: a key nobody stored
# builds on: reference.py
class MemoryStore(MemoryStore):
    _values = {}

    def __init__(self):
        pass
