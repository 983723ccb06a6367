"""The fuzzer. Run it with scripts/fuzz.py."""
