"""`preflight`: the first cell's findings."""

from bootcamp.course.catalog import find_course
from bootcamp.system.terminal import say
from bootcamp.workspace.doctor import examine


def show_preflight(name: str) -> None:
    course = find_course(or_packaged=True)
    session = course.session(name)
    troubles = [finding for finding in examine([session]) if not finding.ok]
    for finding in troubles:
        say(finding.line)
    if not troubles:
        say(f"✅ Ready for {session.id} ({session.title}). No model, key or network is needed.")
