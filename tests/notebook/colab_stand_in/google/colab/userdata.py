from google.colab import BROWSER


class SecretNotFoundError(Exception):
    pass


class NotebookAccessError(Exception):
    pass


def get(key):
    if not (BROWSER / key).exists():
        raise SecretNotFoundError(key)
    return (BROWSER / key).read_text("utf-8") or _not_granted(key)


def _not_granted(key):
    raise NotebookAccessError(key)
