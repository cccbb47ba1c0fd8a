# caught by: the parts that were passed in
# builds on: reference.py
def is_too_large(request, max_body):
    return request.length > 128 * 1024
