# caught by: a bad text or source
# builds on: reference.py
def is_text(value, limit):
    return isinstance(value, str) and bool(value.strip()) and len(value) <= limit
