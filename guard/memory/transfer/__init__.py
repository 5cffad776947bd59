"""Export, and import from our own bundles, Jasmine and MemoryCoreClaw."""

from guard.memory.transfer.own import bundle
from guard.memory.transfer.run import ImportReport, run_import
from guard.memory.transfer.sources import read_source

__all__ = ["ImportReport", "bundle", "read_source", "run_import"]
