# caught by: one store, two doors
# builds on: reference.py
def tool_result(value, failed):
    return {"result": {"content": [{"type": "text", "text": str(value)}], "isError": failed}}
