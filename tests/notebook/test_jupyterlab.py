"""A student's first minutes, in real JupyterLab and Chromium."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.notebooks import cell, solved, starter
from tests.support import CH11, bootcamp, eventually, read_until, started

PATIENCE = 120_000


@pytest.fixture
def lab_url(course_folder, tmp_path):
    home = tmp_path / "jupyter"
    home.mkdir()
    settings = {"LabApp": {"expose_app_in_browser": True}}
    (home / "jupyter_lab_config.json").write_text(json.dumps(settings), encoding="utf-8")
    folders = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    arguments = ("open", "ch11", "--no-browser", "--port", 0)
    with started(*arguments, cwd=course_folder, env=dict.fromkeys(folders, str(home))) as process:
        try:
            yield re.search(r"http://127\S+", read_until(process, "http://127.0.0.1"))[0]
        finally:
            process.terminate()
            log = process.communicate(timeout=60)[0]
    assert "without encryption" not in log


def test_edit_run_save_and_check_agree(page, lab_url, course_folder):
    def lab(command, arguments=None):
        script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }"
        page.evaluate(script, [command, arguments or {}])

    def shown(text):
        expect(page.locator(".jp-OutputArea", has_text=text).first).to_be_attached(timeout=PATIENCE)

    page.set_default_timeout(PATIENCE)
    page.set_viewport_size({"width": 1280, "height": 7000})  # JupyterLab draws only what is seen
    page.goto(lab_url)
    panel = "window.jupyterapp?.shell.currentWidget"
    page.wait_for_function(f"{panel}?.sessionContext?.session?.kernel?.status == 'idle'")
    lab("notebook:run-all-cells")
    shown("✅ Ready for ch11")
    shown("ana asked for her locale -> en-GB")
    shown("ch11: 0/3 passed")
    assert page.locator(".jp-OutputArea img[src^='data:image/svg']").count() == 1

    position = starter()["cells"].index(cell(starter(), "e3-answer"))
    page.locator(".jp-Notebook .jp-Cell").nth(position).locator(".cm-content").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(cell(solved(), "e3-answer")["source"])
    lab("notebook:run-all-below")
    shown("ch11: 1/3 passed")
    shown("The saved file is behind")

    page.keyboard.press("ControlOrMeta+s")
    eventually(lambda: b"def _slot" in (course_folder / CH11 / "notebook.ipynb").read_bytes())
    page.wait_for_function(f"!{panel}.context.model.dirty")
    said = bootcamp("check", "ch11", cwd=course_folder).stdout
    assert "ch11: 1/3 passed" in said and "✅ ch11-e3" in said
    lab("notebook:run-all-cells")
    expect(page.get_by_text("The saved file is behind")).to_have_count(0, timeout=PATIENCE)
    shown("ch11: 1/3 passed")
    assert page.get_by_text("The saved file is behind").count() == 0

    page.get_by_role("link", name="concepts 3", exact=True).click()
    expect(page.locator(".jp-MarkdownViewer h1")).to_contain_text("Isolation", timeout=PATIENCE)
