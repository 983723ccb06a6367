package hushroom;

import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Supplier;

/**
 * One seat in one game. Every game gets a new instance, whose fields are filled in after its
 * constructor and before {@link #start}. For a game that has no class of its own, extend this.
 */
public abstract class Bot {
    /** `act` may return this to have the referee move for the seat, in a game that allows it. */
    public static final Object SUBSTITUTE = new Object();

    /** The game's `start` message. Its whole numbers are Long. */
    protected Map<String, Object> setup;
    /** The values of what bot.toml declares: each a Long, Double, String or Boolean. */
    protected Map<String, Object> parameters;
    protected long seed;
    /** Seeded by the referee. Unlike Math.random(), it lets a game be played again exactly. */
    protected Random rng;

    /** The score is null if the game doesn't count for this seat. */
    public record Result(String outcome, Double score) {}

    /** Plays until the referee says goodbye. From here on, System.out goes to the seat's log. */
    public static void run(Supplier<? extends Bot> newBot) {
        new Session(newBot).run();
    }

    /** The name of the game that this bot plays. */
    protected abstract String game();

    /** Called before the game's first turn. */
    protected void start() {}

    /** Returns the move for one `act` message: a number, a string, or an array or collection. */
    protected abstract Object act(Map<String, Object> request);

    /** Called after the game's last turn. */
    protected void end(Result result) {}

    /** A parameter that is a number of either kind. */
    protected double parameter(String name) {
        if (parameters.get(name) instanceof Number number) return number.doubleValue();
        throw new IllegalArgumentException("bot.toml declares no number called " + name);
    }

    @SuppressWarnings("unchecked")
    void readStart(Map<String, Object> message) {
        setup = message;
        parameters = (Map<String, Object>) message.getOrDefault("parameters", Map.of());
        seed = (Long) message.get("seed");
        // Random's first draws are alike for seeds that are close, so scramble the seed.
        rng = new Random(new SplittableRandom(seed).nextLong());
    }

    static int integer(Map<String, Object> message, String key) {
        return message.get(key) instanceof Long number ? number.intValue() : 0;
    }
}
