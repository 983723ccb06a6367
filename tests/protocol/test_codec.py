import json
import re

import jsonschema
import msgpack
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hushroom_protocol import Hello, Move, ProtocolError, decode, encode, messages, read_bot_message
from tests.support import ROOT

FOLDER = ROOT / "protocol/hushroom_protocol"
VECTORS = json.loads((FOLDER / "vectors.json").read_text())
VALIDATOR = jsonschema.Draft202012Validator(json.loads((FOLDER / "schema.json").read_text()))
SPECIFICATION = (ROOT / "docs/protocol.md").read_text()

scalars = st.none() | st.booleans() | st.integers(-(2**53), 2**53) | st.text(max_size=20)
values = st.recursive(
    scalars,
    lambda inner: st.lists(inner) | st.dictionaries(st.text(max_size=8), inner),
    max_leaves=12,
)
quick = settings(max_examples=60, derandomize=True, database=None, deadline=None)


def by_name(vector):
    return vector["name"]


@pytest.mark.parametrize("vector", VECTORS["valid"], ids=by_name)
def test_a_valid_vector_matches_the_codec_and_the_schema(vector):
    frame = bytes.fromhex(vector["hex"])
    assert encode(vector["message"]) == frame
    assert decode(frame) == vector["message"]
    VALIDATOR.validate(vector["message"])
    if vector["from"] == "bot":
        assert isinstance(read_bot_message(frame), Hello | Move)


@pytest.mark.parametrize("vector", VECTORS["refused"], ids=by_name)
def test_a_refused_vector_is_refused_in_words(vector):
    with pytest.raises(ProtocolError, match=r"^(sent|said|speaks) "):
        read_bot_message(bytes.fromhex(vector["hex"]))


def test_every_example_in_the_specification_is_a_vector():
    examples = re.findall(r"^(bot|referee) +(\{.*\})$", SPECIFICATION, re.MULTILINE)
    vectors = [(vector["from"], vector["message"]) for vector in VECTORS["valid"]]
    assert len(examples) > 10
    assert [(who, text) for who, text in examples if (who, json.loads(text)) not in vectors] == []
    (printed_bytes,) = re.findall(r"^(?:[0-9a-f]{2} )+[0-9a-f]{2}$", SPECIFICATION, re.MULTILINE)
    assert bytes.fromhex(printed_bytes) == encode(messages.move(1, 2))


@pytest.mark.parametrize(
    "message",
    [{"type": "move", "move": 1}, {"type": "hello", "token": "t"}, {"type": "act", "id": "1"}],
)
def test_the_schema_refuses_a_message_that_lacks_a_key(message):
    assert not VALIDATOR.is_valid(message)


@quick
@given(
    st.integers(0, 2**53), values, st.dictionaries(st.text().map("x".__add__), values, max_size=3)
)
def test_any_move_survives_the_wire_and_unknown_keys_are_ignored(request_id, move, extra):
    frame = encode(messages.move(request_id, move) | extra)
    assert read_bot_message(frame) == Move(request_id, move, None)


@quick
@given(st.dictionaries(st.text(max_size=8), values, min_size=1), st.data())
def test_a_message_that_is_cut_short_or_runs_on_is_refused(message, data):
    frame = msgpack.packb(message)
    for spoiled in (frame[: data.draw(st.integers(0, len(frame) - 1))], frame + b"\0"):
        with pytest.raises(ProtocolError):
            decode(spoiled)
