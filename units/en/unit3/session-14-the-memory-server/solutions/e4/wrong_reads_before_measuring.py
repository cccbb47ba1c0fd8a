# caught by: a body too large
# builds on: reference.py
def is_too_large(request, max_body):
    return len(request.read()) > max_body
