from hypothesis import given, settings
from hypothesis import strategies as st

from hushroom.wire import zmtp
from hushroom_protocol import MAX_MESSAGE_BYTES

DEALER_OPENING = zmtp.OPENING.replace(b"ROUTER", b"DEALER")
sizes = st.sampled_from([0, 1, 20, 255, 256, 3000, MAX_MESSAGE_BYTES, MAX_MESSAGE_BYTES + 1])


@settings(max_examples=100, derandomize=True, database=None, deadline=None)
@given(
    st.lists(st.lists(sizes, min_size=1, max_size=3), max_size=5), st.randoms(use_true_random=False)
)
def test_messages_come_out_alike_however_the_stream_is_cut(shapes, rng):
    stream, expected = DEALER_OPENING, []
    for frames in shapes:
        # A body of zeros and ones could pass for a frame if the reader lost its place.
        bodies = [(b"\0\1x" * size)[:size] for size in frames]
        stream += b"".join(zmtp.frame(body, 1) for body in bodies[:-1]) + zmtp.frame(bodies[-1])
        expected.append(bodies[0] if len(frames) == 1 and frames[0] <= MAX_MESSAGE_BYTES else None)
    reader, got = zmtp.Reader(), []
    while stream:
        cut = rng.choice([1, 3, 3, 22, 64, 5000, 70_000])
        got += reader.feed(stream[:cut])
        stream = stream[cut:]
    assert [each if isinstance(each, bytes) else None for each in got] == expected


def test_a_heartbeat_is_answered():
    reader = zmtp.Reader()
    assert reader.feed(DEALER_OPENING + zmtp.frame(b"\x04PING\0\0abc", 4)) == []
    assert reader.replies == zmtp.frame(b"\x04PONGabc", 4)


def test_a_message_stands_though_the_same_read_goes_on_to_break_the_stream():
    reader = zmtp.Reader()
    assert reader.feed(DEALER_OPENING + zmtp.frame(b"move") + b"\xff") == [b"move"]
    assert "not a ZeroMQ frame" in str(reader.broken)
