# builds on: reference.py
class BadMemory(ValueError):
    pass


def validate_memory(memory, max_text_bytes=10_000):
    match memory:
        case {"id": id, "namespace": namespace, "text": text, "source": source, **rest} if (
            is_name(id)
            and is_name(namespace)
            and is_text(text, max_text_bytes)
            and is_text(source, 2000)
        ):
            if rest in ({}, {"expires": None}):
                return {"id": id, "namespace": namespace, "text": text, "source": source}
            if list(rest) == ["expires"] and datetime.fromisoformat(str(rest["expires"])):
                return {**memory}
    raise BadMemory(memory)
