# caught by: a bad request
# builds on: reference.py
def put_memory(store, given):
    return store.put(given.get("memory"), given.get("expectedRevision", 0))
