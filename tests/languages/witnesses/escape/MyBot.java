public class MyBot extends hushroom.EscapeBot {
    protected void start() {
        System.out.printf("start %d %d %s %d%n", seed, players, mode, maxTurns);
    }

    protected int grab(Turn turn) {
        System.out.printf("grab %d %d %d %d :", turn.number, turn.held, turn.forbidden, turn.timeMs);
        for (int other : turn.others) System.out.print(" " + other);
        System.out.println();
        if (turn.number == 2) throw new Error("no idea \"\\\n\u00e9");
        return 2;
    }

    protected void end(Result result) {
        Object score = result.score() == null ? "none" : result.score().intValue();
        System.out.println("end " + result.outcome() + " " + score);
    }

    public static void main(String[] arguments) {
        run(MyBot::new);
    }
}
