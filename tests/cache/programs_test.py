"""What a program finds in the disk cache, and what makes it build again."""

import os
import unittest
from pathlib import Path

from harness import SubjectTest


class Key(SubjectTest):
    def is_found(self, subject: str = "integer", /, **settings: str) -> bool:
        usual = {"CHIP_MODULE_CACHE_DIR": "cache", "CHIP_LOGLEVEL": "debug"}
        return " in the cache\n" in self.subject(subject, **(usual | settings))

    def test_each_input_of_a_build_is_in_the_key(self) -> None:
        self.assertFalse(self.is_found())
        self.assertTrue(self.is_found())
        self.assertFalse(self.is_found("no-memory"))
        changes = [
            {"CHIP_JIT_FLAGS": "-cl-mad-enable"},
            {"HIPSPIRE_MASK_FEATURES": "fp64"},
            {"POCL_DEVICES": "basic"},
        ]
        if Path(driver := os.environ["STRICT_DRIVER"]).is_file():
            level0 = {"CHIP_BE": "level0", "CHIP_DEVICE_TYPE": ""}
            changes.append(level0 | {"ZE_ENABLE_ALT_DRIVERS": driver})
        for change in changes:
            with self.subTest(change):
                self.assertFalse(self.is_found(**change))
                self.assertTrue(self.is_found(**change))
        self.assertTrue(self.is_found())

    def test_a_damaged_entry_is_built_again(self) -> None:
        self.is_found()
        (entry,) = self.files()
        entry.write_bytes(entry.read_bytes()[:-9])
        self.assertFalse(self.is_found())
        self.assertTrue(self.is_found())

    def test_the_program_runs_without_a_cache(self) -> None:
        self.folder.chmod(0o777)
        for folder in ("", ".", "/dev/null/cache"):
            self.assertFalse(self.is_found(CHIP_MODULE_CACHE_DIR=folder))
        self.assertEqual(self.files(), [])


if __name__ == "__main__":
    unittest.main()
