"""HIPSPIRE_TRACE and blocking launches."""

import json
import re
import unittest
from decimal import Decimal
from itertools import pairwise
from typing import Any

from harness import SubjectTest

Event = dict[str, Any]


def end_of(event: Event) -> Decimal:
    return Decimal(event["ts"] + event["dur"])


class Trace(SubjectTest):
    def test_timeline(self) -> None:
        self.subject("annotated", HIPSPIRE_TRACE="trace.json")
        text = (self.folder / "trace.json").read_text(encoding="utf-8")
        events: list[Event] = json.loads(text, parse_float=Decimal)

        def named(name: str) -> list[Event]:
            return [event for event in events if event["name"] == name]

        tracks = {event["tid"]: event["args"]["name"] for event in named("thread_name")}
        (outer,) = named("outer")
        (odd,) = named('"},{"ph":"X" \\ <b>\n\ufffd')
        self.assertNotEqual(odd["tid"], outer["tid"])
        launches = named("hipLaunchKernel")
        self.assertEqual(
            [call["tid"] for call in launches], [odd["tid"]] * 20 + [outer["tid"]]
        )

        kernels = sorted(
            named("void steps::add<1>(int*)"), key=lambda event: event["ts"]
        )
        (fill,) = named("fill")
        self.assertEqual([kernel["tid"] for kernel in kernels], [fill["tid"]] * 20)
        self.assertRegex(tracks[fill["tid"]], r"device 0, stream \d")
        (last,) = named("void steps::add<10>(int*)")
        self.assertEqual(tracks[last["tid"]], "device 0, null stream")
        self.assertEqual(
            (last["args"]["grid"], last["args"]["block"]), ([2, 1, 1], [1, 3, 1])
        )
        self.assertEqual(named("copy host to device")[0]["args"], {"bytes": 8})
        self.assertEqual(named("copy device to host")[0]["tid"], last["tid"])
        for earlier, later in pairwise([fill, *kernels]):
            self.assertLessEqual(end_of(earlier), later["ts"])
        # The device's times are on the host's clock. This bound only tells one clock from another.
        self.assertLess(abs(kernels[0]["ts"] - end_of(launches[0])), 60_000_000)

        (build,) = named("build void steps::add<1>(int*)")
        self.assertTrue(
            launches[0]["ts"] <= build["ts"] <= end_of(build) <= end_of(launches[0])
        )
        (inner,) = named("registered")
        self.assertTrue(outer["ts"] <= inner["ts"] <= end_of(inner) <= end_of(outer))
        begin, end = named("handed over")
        self.assertEqual((begin["ph"], end["ph"], begin["id"]), ("b", "e", end["id"]))
        self.assertEqual([mark["ph"] for mark in named("größe € 😀")], ["i"])

    def test_summary(self) -> None:
        table = self.subject("counting", HIPSPIRE_TRACE="summary")
        rows = re.findall(r"^ +(\d+)(?: +[\d.]+){4}  (.*)$", table, re.MULTILINE)
        self.assertCountEqual(
            rows,
            [("5", "void steps::add<1>(int*)"), ("1", "void steps::add<10>(int*)")],
        )
        self.assertEqual(self.files(), [])

    def test_each_rank_has_its_file(self) -> None:
        self.run_two_ranks("integer", HIPSPIRE_TRACE="t.json")
        self.assertEqual(
            [file.name for file in self.files()], ["t.rank0.json", "t.rank1.json"]
        )

    def test_program_goes_on_if_writing_fails(self) -> None:
        self.assertIn(
            "there will be no trace",
            self.subject("integer", HIPSPIRE_TRACE="no/t.json"),
        )
        self.assertIn(
            "No space left", self.subject("integer", HIPSPIRE_TRACE="/dev/full")
        )


class Blocking(SubjectTest):
    def test_launch_returns_when_the_kernel_is_done(self) -> None:
        self.subject("blocking", HIP_LAUNCH_BLOCKING="1")
        self.subject("blocking", CUDA_LAUNCH_BLOCKING="1")

    def test_launch_reports_its_own_fault(self) -> None:
        self.assertIn(
            "launch: hipSuccess", self.subject("failing", HIP_LAUNCH_BLOCKING="0")
        )
        self.assertIn(
            "launch: hipErrorAssert", self.subject("failing", HIP_LAUNCH_BLOCKING="1")
        )


if __name__ == "__main__":
    unittest.main()
