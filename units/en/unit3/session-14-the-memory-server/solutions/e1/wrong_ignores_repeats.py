# caught by: many words
# builds on: reference.py
def embed(text, dimensions=256):
    counts = [0.0] * dimensions
    for word in set(words(text)):
        counts[zlib.crc32(word.encode("utf-8")) % dimensions] += 1
    length = math.hypot(*counts) or 1
    return [count / length for count in counts]
