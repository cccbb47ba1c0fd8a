# caught by: a good memory
# builds on: reference.py
checked_copy = validate_memory


def validate_memory(memory, max_text_bytes=10_000):
    checked_copy(memory, max_text_bytes)
    return memory
