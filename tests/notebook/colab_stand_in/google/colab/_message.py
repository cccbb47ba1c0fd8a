import json

from google.colab import BROWSER


def blocking_request(request_type, request="", timeout_sec=5):
    assert request_type == "get_ipynb"
    path = BROWSER / "live.ipynb"
    return {"ipynb": json.loads(path.read_bytes())} if path.exists() else None
