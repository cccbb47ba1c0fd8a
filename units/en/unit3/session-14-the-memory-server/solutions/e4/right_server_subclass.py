# builds on: reference.py
class MemoryServer(Server):
    def __init__(self, store, search, token, max_body):
        if token in ("", None):
            raise ValueError("no token")
        self.parts, self.header, self.max_body = (store, search), f"Bearer {token}", max_body
        super().__init__(self.answer)

    def answer(self, request):
        if request.headers.get("authorization") != self.header:
            return Response(401)
        if request.length > self.max_body:
            return Response(413)
        doors = {"/health": rest, "/memories": rest, "/mcp": mcp}
        return doors[request.path](request, *self.parts) if request.path in doors else Response(404)


def create_memory_server(store, search, token, max_body=131072):
    return MemoryServer(store, search, token, max_body)
