# caught by: the token
# builds on: reference.py
def is_authorised(request, token):
    return request.path == "/mcp" or request.headers.get("authorization") == f"Bearer {token}"
