"""Does what `python3 -m unittest` does, but fails if no test ran."""

import sys
import unittest

result = unittest.main(module=None, verbosity=2, exit=False).result
if result.testsRun == 0:
    sys.exit("No test ran.")
sys.exit(not result.wasSuccessful())
