# caught by: a bad vector
# builds on: reference.py
def check_vectors(query, vectors):
    for vector in vectors:
        if not vector or len(vector) != len(query) or not all(map(math.isfinite, vector)):
            raise ValueError("bad vector")
