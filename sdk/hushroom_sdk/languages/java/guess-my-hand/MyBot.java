import hushroom.GuessMyHandBot;
import java.util.Collections;
import java.util.List;

/** Play at random. To do better, let the card that you expose tell partner about the rest. */
public class MyBot extends GuessMyHandBot {
    @Override
    protected String expose(Turn turn) {
        return turn.hand.get(rng.nextInt(turn.hand.size()));
    }

    @Override
    protected List<String> guess(Turn turn) {
        // turn.exposedBy(partner) is what partner has shown.
        Collections.shuffle(turn.unseen, rng);
        return turn.unseen.subList(0, turn.guessSize);
    }

    public static void main(String[] arguments) {
        run(MyBot::new);
    }
}
