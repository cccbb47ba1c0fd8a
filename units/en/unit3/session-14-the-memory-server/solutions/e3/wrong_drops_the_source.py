# caught by: the score
# builds on: reference.py
def as_hit(record, score):
    return {"id": record["id"], "text": record["text"], "score": round(score, 6)}
