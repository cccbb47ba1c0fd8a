"""A notebook run as a student runs it: in an ordinary kernel, with `check` and `review` awake."""

import nbformat
from nbclient import NotebookClient

from tests.notebooks import encoded


def printed_by(notebook, folder):
    """What each code cell printed, by id. A cell that raises fails the test."""
    node = nbformat.reads(encoded(notebook).decode("utf-8"), 4)
    NotebookClient(node, timeout=300, resources={"metadata": {"path": folder}}).execute()
    return {
        cell.id: "".join(output.get("text", "") for output in cell.outputs)
        for cell in node.cells
        if cell.cell_type == "code"
    }
