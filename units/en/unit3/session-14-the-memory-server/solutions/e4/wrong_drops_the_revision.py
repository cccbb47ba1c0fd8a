# caught by: a write and a read
# builds on: reference.py
whole_hits = find_memories


def find_memories(*asked):
    return [{key: hit[key] for key in hit if key != "revision"} for hit in whole_hits(*asked)]
