# caught by: one word, one slot
# builds on: reference.py
def embed(text, dimensions=256):
    counts = [0.0] * dimensions
    for word in words(text):
        counts[hash(word) % dimensions] += 1
    length = math.hypot(*counts) or 1
    return [count / length for count in counts]
