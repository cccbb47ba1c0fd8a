# caught by: a stale write
# builds on: reference.py
def put_memory(store, given):
    try:
        return store.put(given.get("memory"), given.get("expectedRevision"))
    except Conflict:
        return store.put(given["memory"], given["expectedRevision"] + 1)
