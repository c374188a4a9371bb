"""The rows on large files and on ranks, which run the paraxis program."""
