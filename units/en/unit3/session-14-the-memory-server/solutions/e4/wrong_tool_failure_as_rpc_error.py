# caught by: two kinds of failure
# builds on: reference.py
as_result = tool_result


def tool_result(value, failed):
    return rpc_error(-32603, value["error"]) if failed else as_result(value, False)
