# caught by: the score
# builds on: reference.py
def coverage(query, text):
    found = [word in words(text) for word in words(query)]
    return sum(found) / len(found) if found else 0
