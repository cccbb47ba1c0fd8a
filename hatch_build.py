"""Puts the student's copy of the course, and nothing else of it, into the wheel and the sdist."""

import sys
import tempfile
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class StudentCopy(BuildHookInterface):
    def initialize(self, version, build_data):
        self.scratch = tempfile.TemporaryDirectory()
        if version == "editable":  # it reads the checkout itself
            return
        sys.path.insert(0, self.root)
        from bootcamp.course.student_files import student_copy

        prefix = "bootcamp/_course/" if self.target_name == "wheel" else ""
        for number, (path, content) in enumerate(student_copy(Path(self.root)).items()):
            copy = Path(self.scratch.name, str(number))
            copy.write_bytes(content)
            build_data["force_include"][str(copy)] = prefix + path
        if self.target_name == "wheel":  # with these, `author release` works from an install
            for name in ("pyproject.toml", "hatch_build.py", "LICENSE"):
                build_data["force_include"][name] = f"bootcamp/_project/{name}"

    def finalize(self, version, build_data, artifact_path):
        self.scratch.cleanup()
