"""Runs the programs of subjects.hip, each test in a folder of its own."""

import os
import resource
import subprocess
import tempfile
import unittest
from dataclasses import dataclass
from pathlib import Path

SUBJECTS = os.environ["SUBJECTS"]


@dataclass
class Outcome:
    output: str
    """Standard output and standard error together."""
    peak_bytes: int


class SubjectTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def start(self, command: list[str], **settings: str) -> subprocess.Popen[str]:
        return subprocess.Popen(
            command,
            cwd=self.folder,
            env=os.environ | settings,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def execute(
        self, command: list[str], status: int = 0, /, **settings: str
    ) -> Outcome:
        with self.start(command, **settings) as process:
            assert process.stdout is not None
            output = process.stdout.read()
            usage: resource.struct_rusage
            _, ending, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(ending)
        self.assertEqual(process.returncode, status, f"{command}\n{output}")
        return Outcome(output, usage.ru_maxrss * 1024)

    def subject(self, name: str, **settings: str) -> str:
        return self.execute([SUBJECTS, name], **settings).output

    def files(self) -> list[Path]:
        return sorted(path for path in self.folder.rglob("*") if path.is_file())

    def run_two_ranks(self, name: str, **settings: str) -> None:
        mpirun = os.environ.get("MPIRUN", "")
        if not Path(mpirun).is_file():
            self.skipTest("there is no mpirun")
        options = [
            "--allow-run-as-root",
            "--oversubscribe",
            "--bind-to",
            "none",
            "-n",
            "2",
        ]
        self.execute([mpirun, *options, SUBJECTS, name], **settings)
