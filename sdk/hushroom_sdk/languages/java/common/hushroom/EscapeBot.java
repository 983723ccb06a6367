package hushroom;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Extend this and write {@link #grab}. In its own numbering, every seat is player 1. */
public abstract class EscapeBot extends Bot {
    /** How many players, and handles, the room has. */
    protected int players;
    /** It is "coordinated" if this program plays every seat, or else "independent". */
    protected String mode;
    protected int maxTurns;

    /** What a player knows before it grabs. */
    public final class Turn {
        /** This turn, from 1. */
        public final int number;
        /** Last turn's handle, 0 on turn 1. After a fault it is the referee's choice. */
        public final int held;
        /** Who else was on that handle, in rising order. */
        public final List<Integer> others = new ArrayList<>();
        /** The handle that the no-repeat rule forbids, or 0. */
        public final int forbidden;
        /** The time allowed for this move, 0 without a clock. */
        public final int timeMs;

        private Turn(Map<String, Object> request) {
            number = integer(request, "turn");
            held = integer(request, "held");
            for (Object other : (List<?>) request.get("others")) others.add(((Long) other).intValue());
            forbidden = integer(request, "forbidden");
            timeMs = integer(request, "time_ms");
        }

        /** A new list of the handles that may be grabbed, in rising order. */
        public List<Integer> legal() {
            List<Integer> handles = new ArrayList<>(players);
            for (int handle = 1; handle <= players; handle++) {
                if (handle != forbidden) handles.add(handle);
            }
            return handles;
        }
    }

    /** Returns a handle, from 1 to {@link #players}. */
    protected abstract int grab(Turn turn);

    @Override
    protected final String game() {
        return "escape";
    }

    @Override
    protected final Object act(Map<String, Object> request) {
        return grab(new Turn(request));
    }

    @Override
    void readStart(Map<String, Object> message) {
        super.readStart(message);
        players = integer(message, "players");
        mode = (String) message.get("mode");
        maxTurns = integer(message, "max_turns");
    }
}
