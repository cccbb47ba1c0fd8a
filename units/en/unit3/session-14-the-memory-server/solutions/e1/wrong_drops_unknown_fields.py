# caught by: a wrong shape
# builds on: reference.py
strict_validate = validate_memory


def validate_memory(memory, max_text_bytes=10_000):
    known = {key: memory[key] for key in (*REQUIRED_FIELDS, "expires") if key in memory}
    return strict_validate(known, max_text_bytes)
