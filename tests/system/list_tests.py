"""Prints the name of each test in this folder, for CTest."""

import sys
import unittest

loader = unittest.TestLoader()
modules = loader.discover(".")
if loader.errors or modules.countTestCases() == 0:
    sys.exit("\n".join(loader.errors) or "There is no test here.")
print(*(test.id() for module in modules for case in module for test in case), sep="\n")
