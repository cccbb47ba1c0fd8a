"""A real IPython kernel that also answers scenario requests and installs nothing."""

import json
import re
import sys
from pathlib import Path
from typing import Any

from ipykernel.kernelapp import IPKernelApp
from traitlets.config import Config

from bootcamp.checks.exercise import Exercise
from bootcamp.checks.verdict import Verdict, run_scenario
from bootcamp.runner.inside import ADDRESS_FILE, SCENARIO_REQUEST
from bootcamp.runner.inside.ledger import Ledger

_INSTALLERS = ("pip", "conda", "mamba", "micromamba", "uv")
_INSTALL_COMMAND = re.compile(rf"(^|[;&|]|\s-m)\s*({'|'.join(_INSTALLERS)})[\d.]*(\s|$)")


class _App(IPKernelApp):
    """Without the parts that only a person at a front end needs."""

    outstream_class: Any = None  # not a setting: Colab's ipykernel 6.17 refuses None there

    def init_connection_file(self) -> None: ...
    def write_connection_file(self, **_: Any) -> None: ...
    def init_heartbeat(self) -> None: ...
    def init_pdb(self) -> None: ...
    def load_config_file(self, *_: Any, **__: Any) -> None: ...


def prepare(orders: dict[str, str], exercises: dict[str, Exercise]) -> Any:
    config = Config()
    config.HistoryManager.enabled = False
    config.InteractiveShell.xmode = "Minimal"
    config.Session.key = orders["key"].encode("ascii")
    app: Any = _App.instance(
        config=config,
        transport=orders["transport"],
        ip=orders["ip"],
        log_level="ERROR",
    )
    app.initialize([])
    if "" not in sys.path:
        sys.path.append("")  # as in Jupyter, a cell can import a file that it wrote
    ledger = Ledger(app.session)
    _disarm(app.kernel.shell, ledger)
    _answer_scenarios(app.kernel, exercises, ledger)
    address = {name: getattr(app, name) for name in ("transport", "shell_port", "iopub_port")}
    unfinished = Path(orders["scratch"], "address.partial")
    unfinished.write_text(json.dumps(address), encoding="utf-8")
    unfinished.replace(unfinished.with_name(ADDRESS_FILE))
    return app


def _disarm(shell: Any, ledger: Ledger) -> None:
    """Installs are skipped, and `exit()` ends its cell instead of the kernel."""

    def skip_install(line: str) -> None:
        ledger.skipped_install = True

    def unless_install(run: Any) -> Any:
        def guarded(line: str, *arguments: Any, **options: Any) -> Any:
            if _INSTALL_COMMAND.search(line):
                return skip_install(line)
            forked = ledger.forked  # a shell command forks too, but its child bears a mark
            try:
                return run(line, *arguments, **options)
            finally:
                ledger.forked = forked

        return guarded

    for name in _INSTALLERS:
        shell.register_magic_function(skip_install, "line", name)
    shell.system = unless_install(shell.system)
    shell.getoutput = unless_install(shell.getoutput)
    shell.ask_exit = sys.exit
    shell.events.register("post_execute", ledger.take_streams)
    shell._showtraceback = lambda *_: None  # nobody reads it, and it would flush the cell's streams


def _answer_scenarios(kernel: Any, exercises: dict[str, Exercise], ledger: Ledger) -> None:
    namespace = kernel.shell.user_ns

    def answer(stream: Any, ident: Any, request: dict[str, Any]) -> None:
        ledger.set_mark("scenario")
        asked = request["content"]
        scenario = exercises[asked["exercise"]].scenarios[asked["position"]]
        try:
            verdict: Verdict = run_scenario(scenario, namespace)
        except KeyboardInterrupt:
            verdict = {"outcome": "failed", "message": f"{scenario.name}: it was interrupted"}
        ledger.take_streams()
        verdict["message"] = verdict["message"].encode("utf-8", "replace").decode("utf-8")
        kernel.session.send(stream, "bootcamp_scenario_reply", verdict, request, ident)

    kernel.shell_handlers[SCENARIO_REQUEST] = answer
