"""Stands in for Colab's front end. The test plays the browser, through files in $BROWSER_FOLDER."""

import os
from pathlib import Path

BROWSER = Path(os.environ["BROWSER_FOLDER"])


def load_ipython_extension(shell):
    """Colab's kernel loads its package this way, so it is imported before any cell runs."""
