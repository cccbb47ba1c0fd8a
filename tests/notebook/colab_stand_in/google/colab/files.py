import shutil

from google.colab import BROWSER


def download(filename):
    shutil.copy(filename, BROWSER / "downloads")


def upload():
    return {path.name: path.read_bytes() for path in BROWSER.glob("picked.ipynb")}
