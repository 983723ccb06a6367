package hushroom;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Extend this and write {@link #expose} and {@link #guess}. "TH" is the ten of hearts. */
public abstract class GuessMyHandBot extends Bot {
    public static final String RANKS = "23456789TJQKA";
    public static final String SUITS = "CDHS";
    public static final List<String> SEATS = List.of("N", "E", "S", "W");
    /** All 52 cards, suit by suit. */
    public static final List<String> DECK = deck();

    /** One of {@link #SEATS}. */
    protected String seat;
    protected String partner;
    /** The thirteen cards that this seat began with. */
    protected List<String> dealt;

    private final List<Exposure> exposures = new ArrayList<>();
    private final List<Guess> scored = new ArrayList<>();
    private List<String> unscored;

    public record Exposure(String seat, String card) {}

    /** `correct` is how many of the cards were right, or null if the guess was a fault. */
    public record Guess(List<String> cards, Integer correct) {}

    /** What a player knows when it is asked. The lists are copies: change them freely. */
    public final class Turn {
        /** This turn, from 1 to 12. */
        public final int number;
        /** How many cards this turn's guess must name. */
        public final int guessSize;
        /** The cards that this seat still holds. */
        public final List<String> hand = new ArrayList<>(dealt);
        /** The cards that the other three still hold, in the order of DECK. */
        public final List<String> unseen = new ArrayList<>(DECK);
        /** Every exposure so far, in order. */
        public final List<Exposure> history = new ArrayList<>(exposures);
        /** This seat's guesses on earlier turns. */
        public final List<Guess> guesses = new ArrayList<>(scored);
        /** The time allowed for this move, 0 without a clock. */
        public final int timeMs;

        private Turn(Map<String, Object> request) {
            number = integer(request, "turn");
            guessSize = 13 - number;
            timeMs = integer(request, "time_ms");
            unseen.removeAll(dealt);
            for (Exposure exposure : history) {
                (exposure.seat().equals(seat) ? hand : unseen).remove(exposure.card());
            }
        }

        /** The cards that one seat has exposed, in order. */
        public List<String> exposedBy(String owner) {
            List<String> cards = new ArrayList<>();
            for (Exposure exposure : history) {
                if (exposure.seat().equals(owner)) cards.add(exposure.card());
            }
            return cards;
        }
    }

    /** Returns one card of `turn.hand`. */
    protected abstract String expose(Turn turn);

    /** Returns `turn.guessSize` different cards that partner may still hold. */
    protected abstract Collection<String> guess(Turn turn);

    @Override
    protected final String game() {
        return "guess-my-hand";
    }

    @Override
    protected final Object act(Map<String, Object> request) {
        takeNotes(request);
        Turn turn = new Turn(request);
        if (request.get("ask").equals("expose")) return expose(turn);
        unscored = List.of(); // so that `guesses` keeps one entry a turn if guess() throws
        Collection<String> cards = guess(turn);
        if (cards == null) return null;
        unscored = Collections.unmodifiableList(new ArrayList<>(cards));
        return unscored;
    }

    private void takeNotes(Map<String, Object> request) {
        for (Object item : (List<?>) request.get("exposed")) {
            List<?> pair = (List<?>) item;
            exposures.add(new Exposure((String) pair.get(0), (String) pair.get(1)));
        }
        if (unscored != null) {
            Integer correct = request.get("correct") instanceof Long c ? c.intValue() : null;
            scored.add(new Guess(unscored, correct));
            unscored = null;
        }
    }

    @Override
    @SuppressWarnings("unchecked")
    void readStart(Map<String, Object> message) {
        super.readStart(message);
        seat = (String) message.get("seat");
        partner = SEATS.get((SEATS.indexOf(seat) + 2) % 4);
        dealt = List.copyOf((List<String>) message.get("hand"));
    }

    private static List<String> deck() {
        List<String> cards = new ArrayList<>();
        for (char suit : SUITS.toCharArray()) {
            for (char rank : RANKS.toCharArray()) cards.add(new String(new char[] {rank, suit}));
        }
        return List.copyOf(cards);
    }
}
