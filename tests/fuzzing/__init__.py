"""The fuzzer. Run it with tests/fuzz.py."""
