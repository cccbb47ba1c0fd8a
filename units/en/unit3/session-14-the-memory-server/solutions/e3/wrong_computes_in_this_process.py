# caught by: the line protocol
# builds on: reference.py
def cosine_scores(query, vectors, worker):
    check_vectors(query, vectors)
    return [
        sum(a * b for a, b in zip(query, vector)) / (math.hypot(*query) * math.hypot(*vector) or 1)
        for vector in vectors
    ]
