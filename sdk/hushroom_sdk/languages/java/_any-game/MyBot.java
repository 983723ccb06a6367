import hushroom.Bot;
import java.util.Map;

/** It has the referee make every move. README.md shows the messages, and a legal move. */
public class MyBot extends Bot {
    @Override
    protected String game() {
        return "GAME_NAME";
    }

    /** Each game gets a new MyBot. `setup` is the `start` message. */
    @Override
    protected void start() {}

    /** A message holds Long, Double, Boolean, String, List and Map. */
    @Override
    protected Object act(Map<String, Object> request) {
        // Return your own move here. Draw all chance from `rng`.
        return SUBSTITUTE;
    }

    public static void main(String[] arguments) {
        run(MyBot::new);
    }
}
