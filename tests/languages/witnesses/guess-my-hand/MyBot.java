import java.util.List;

public class MyBot extends hushroom.GuessMyHandBot {
    protected String expose(Turn turn) {
        String hand = String.join(" ", turn.hand);
        System.out.printf("expose %d %s %s : %s%n", turn.number, seat, partner, hand);
        for (Guess guess : turn.guesses) {
            System.out.printf("scored %s %d%n", guess.cards().get(0), guess.correct());
        }
        return "TH";
    }

    protected List<String> guess(Turn turn) {
        String shown = String.join(" ", turn.exposedBy(partner));
        System.out.printf("guess %d : %s%n", turn.unseen.size(), shown);
        return turn.unseen.subList(0, turn.guessSize);
    }

    public static void main(String[] arguments) {
        run(MyBot::new);
    }
}
