"""HIPSPIRE_CAPTURE and hipspire-replay, as a user meets them."""

import os
import re
import time
import unittest
from pathlib import Path

from harness import SUBJECTS, SubjectTest

REPLAY = os.environ["REPLAY"]
MATCH, MISMATCH, NOT_RUN, NO_RESULTS = range(4)


class CaptureTest(SubjectTest):
    def capture(self, subject: str, pattern: str) -> Path:
        self.subject(subject, HIPSPIRE_CAPTURE=pattern)
        (file,) = self.files()
        return file

    def replay(
        self, file: Path, *options: str, status: int = MATCH, **settings: str
    ) -> str:
        return self.execute([REPLAY, *options, str(file)], status, **settings).output


class Contents(CaptureTest):
    def test_linked_structure(self) -> None:
        file = self.capture("linked", "walk")
        self.assertRegex(file.name, r"^walk\.\d+\.1\.hipcap$")
        self.assertEqual(file.stat().st_mode & 0o077, 0)

        info = self.replay(file, "--info")
        self.assertIn("walk(Node*, Range, int*, int*, int const**)", info)
        self.assertIn(
            "1 x 1 x 1 blocks of 8 x 1 x 1 threads, 32 bytes of dynamic", info
        )
        self.assertEqual(
            len(re.findall(r": 72 bytes at .*, from allocation \d+\+24", info)), 4
        )
        self.assertRegex(info, r": 512 bytes at .*, from argument 1\+8")
        self.assertRegex(info, r"argument 2: (.*)\n  argument 3: \1\n")
        self.assertNotIn("7777 bytes", info)

        self.assertRegex(
            self.replay(file, "--repeat", "3"), r"3 runs: median [\d.]+ us.*\nmatch"
        )
        # Six in the arguments, five links and one device variable.
        moved = self.replay(file, "--relocate", "--list", "0")
        self.assertIn("12 words were relocated", moved)
        self.assertRegex(
            moved, r"relocated arguments\+24 \(argument 1\+16\): 0x\w+ -> 0x\w+\n"
        )
        self.assertIn("(variable weights): 0x", moved)

    def test_texture(self) -> None:
        file = self.capture("texture", "sample")
        self.assertEqual(self.replay(file, "--info").count("texture or array"), 2)
        self.replay(file)
        self.replay(file, "--relocate")

    def test_device_heap_and_printf(self) -> None:
        file = self.capture("heap", "pushOnHeap:3")
        self.assertIn("top 321\n", self.replay(file))
        self.assertEqual(
            self.replay(file, "--relocate", "--repeat=2").count("top 321\n"), 2
        )

    def test_integer_that_equals_an_address(self) -> None:
        file = self.capture("integer", "hashNumbers")
        report = self.replay(file, "--relocate", status=MISMATCH)
        self.assertRegex(
            report, r"arguments\+8 .*, though it is not declared as a pointer"
        )
        self.assertIn("2 values differ", report)
        self.assertIn("--keep", report)
        (number,) = re.findall(r"relocated allocation (\d+)\+0 ", report)
        kept = ("--keep", "arguments+8", "--keep", f"{number}+0")
        self.assertIn("1 words were relocated", self.replay(file, "--relocate", *kept))

    def test_original_addresses_need_no_relocation(self) -> None:
        file = self.capture("integer", "hashNumbers")
        with self.start([REPLAY, str(file)]) as process:
            report = process.communicate()[0]
        if "allocations moved" in report:
            self.skipTest("this backend did not grant the captured addresses")
        self.assertIn("all memory is at its captured addresses\nmatch", report)

    def test_no_memory_and_unknown_memory(self) -> None:
        output = self.subject("no-memory", HIPSPIRE_CAPTURE="idle")
        self.assertEqual(output.count("so the capture lacks what it points to"), 1)
        null, stray = self.files()
        self.assertIn("match: 0 bytes in 0 allocations", self.replay(null))
        self.assertIn(
            "(argument 0) points to memory that is not in", self.replay(stray)
        )


class Backends(CaptureTest):
    def test_level_zero_both_ways(self) -> None:
        driver = os.environ.get("STRICT_DRIVER", "")
        if not Path(driver).is_file():
            self.skipTest("the Level Zero test driver is not built")
        file = self.capture("linked", "walk")
        report = self.replay(file, "--device", "level0", ZE_ENABLE_ALT_DRIVERS=driver)
        self.assertRegex(report, r"(?s)\(level0\).*12 words were relocated.*match")
        file.unlink()
        self.subject(
            "linked",
            HIPSPIRE_CAPTURE="walk",
            CHIP_BE="level0",
            ZE_ENABLE_ALT_DRIVERS=driver,
        )
        self.assertIn("(opencl)", self.replay(self.files()[0], "--device=opencl:0"))


class Size(CaptureTest):
    def test_two_gigabytes_with_bounded_memory(self) -> None:
        plain = self.execute([SUBJECTS, "large"])
        captured = self.execute([SUBJECTS, "large"], HIPSPIRE_CAPTURE="number")
        (file,) = self.files()
        replayed = self.execute([REPLAY, str(file)])
        self.assertIn(f"match: {2**31 + 2**22} bytes", replayed.output)
        self.assertLess(file.stat().st_size, 2**25)
        self.assertLess(
            max(captured.peak_bytes, replayed.peak_bytes), plain.peak_bytes + 2**26
        )


class Differences(CaptureTest):
    def test_floats(self) -> None:
        file = self.capture("drifting", "drift<float>")
        report = self.replay(file, "--relocate", status=MISMATCH)
        self.assertIn(
            "allocation 0+12 (device memory, from argument 0): "
            "captured 1000 (0x447a0000), replayed 1000.125 (0x447a0800)",
            report,
        )
        self.assertIn(
            "2 values within", self.replay(file, "--relocate", "--tolerance", "1.3e-4")
        )
        self.replay(file, "--relocate", "--tolerance", "1.2e-4", status=MISMATCH)
        self.replay(file, "--relocate", "--absolute", "0.125")
        self.replay(
            file, "--relocate", "--tolerance=1", "--type", "0=i32", status=MISMATCH
        )

    def test_doubles(self) -> None:
        file = self.capture("drifting", "drift<double>")
        report = self.replay(file, "--relocate", "--tolerance=1e-9", status=MISMATCH)
        self.assertRegex(
            report, r"1 values differ\n.*\d\+24 .*captured 1000 .*replayed 1000.125 "
        )

    def test_a_tolerance_does_not_cover_integers(self) -> None:
        file = self.capture("drifting", "driftIntegers")
        report = self.replay(file, "--relocate", "--tolerance=0.1", status=MISMATCH)
        self.assertRegex(
            report, r"\(variable drifted\): captured 1000000 .*replayed 1000001 "
        )
        self.assertRegex(report, r"captured -2 .*replayed -3 ")


class Selection(CaptureTest):
    def test_patterns_and_numbers(self) -> None:
        for setting, numbers in {
            "steps::add": [1, 2, 3, 4, 5, 6],
            "steps::add<1>:4-9": [4, 5],
            "add<?0>": [1],
            "_ZN5steps3addILi1EEEvPi:2": [2],
        }.items():
            with self.subTest(setting):
                self.subject(
                    "counting", HIPSPIRE_CAPTURE=setting, HIPSPIRE_CAPTURE_DIR="new/one"
                )
                files = self.files()
                self.assertEqual(
                    [int(file.name.split(".")[2]) for file in files], numbers
                )
                self.assertEqual(files[-1].parent, self.folder / "new/one")
                self.replay(files[-1])
                for file in files:
                    file.unlink()

    def test_says_when_nothing_matches(self) -> None:
        self.assertIn(
            "nothing was captured", self.subject("counting", HIPSPIRE_CAPTURE="add:7")
        )
        wrong = self.execute([SUBJECTS, "integer"], 1, HIPSPIRE_CAPTURE="add:0")
        self.assertIn("HIPSPIRE_CAPTURE=add:0 is not valid", wrong.output)
        self.assertEqual(self.files(), [])

    def test_each_rank_has_its_files(self) -> None:
        self.run_two_ranks("linked", HIPSPIRE_CAPTURE="walk")
        self.assertEqual(
            [file.name.split(".")[1] for file in self.files()], ["rank0", "rank1"]
        )
        self.replay(self.files()[1])


class Failures(CaptureTest):
    def test_kernel_that_fails(self) -> None:
        file = self.capture("failing", "insist")
        self.assertRegex(
            self.replay(file, "--info"), r"the kernel failed: .*`\*value == 7` failed"
        )
        self.assertIn(
            "it failed when it was captured too", self.replay(file, status=MISMATCH)
        )

    def test_kernel_that_hangs(self) -> None:
        with self.start([SUBJECTS, "hanging"], HIPSPIRE_CAPTURE="hang") as process:
            while process.poll() is None and not list(self.folder.glob("*.hipcap")):
                time.sleep(0.02)
            process.kill()
        (file,) = self.files()
        self.assertTrue(file.name.endswith(".1.unfinished.hipcap"))
        self.assertIn(
            "no results to compare", self.replay(file, "--relocate", status=NO_RESULTS)
        )

    def test_program_goes_on_if_writing_fails(self) -> None:
        output = self.subject(
            "linked", HIPSPIRE_CAPTURE="walk", HIPSPIRE_CAPTURE_DIR="/dev/null/x"
        )
        self.assertRegex(output, r"cannot capture walk.*/dev/null/x.*Not a directory")

    def test_disk_that_fills_before_or_after_the_kernel(self) -> None:
        file = self.capture("linked", "walk")
        size = file.stat().st_size
        file.unlink()
        for limit in (size // 2, size - 100):
            with self.subTest(limit):
                output = self.execute(
                    [SUBJECTS, "linked", str(limit)], HIPSPIRE_CAPTURE="walk"
                ).output
                self.assertRegex(output, r"cannot capture walk.*File too large")
                self.assertEqual(self.files(), [])

    def test_refusals(self) -> None:
        file = self.capture("linked", "walk")
        whole = file.read_bytes()
        middle = len(whole) // 2
        for reason, contents in {
            "is cut off": whole[:-1],
            "wrong checksum": whole[:middle]
            + bytes([whole[middle] ^ 1])
            + whole[middle + 1 :],
            "format is version 2": whole[:8] + b"\2" + whole[9:],
            "not a capture": b"\x7fELF" + whole,
        }.items():
            with self.subTest(reason):
                file.write_bytes(contents)
                self.assertIn(reason, self.replay(file, status=NOT_RUN))
        file.write_bytes(whole)
        for reason, options in {
            "no device 9": ["--device", "9"],
            "--repeat: '0' is not a number": ["--repeat=0"],
            "no option --fast": ["--fast"],
            "no allocation 99": ["--type", "99=f16"],
        }.items():
            with self.subTest(reason):
                self.assertIn(reason, self.replay(file, *options, status=NOT_RUN))
        self.assertIn(
            "No such file", self.replay(self.folder / "absent", status=NOT_RUN)
        )


if __name__ == "__main__":
    unittest.main()
