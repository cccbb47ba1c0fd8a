# caught by: the line protocol
# builds on: reference.py
def as_line(vector):
    return " ".join(f"{value:f}" for value in vector) + "\n"
