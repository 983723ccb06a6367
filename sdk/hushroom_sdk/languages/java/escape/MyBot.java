import hushroom.EscapeBot;
import java.util.List;

/** Find a handle to be alone on, and go home to it on every odd turn. */
public class MyBot extends EscapeBot {
    private int home; // 0 until we have one

    @Override
    protected int grab(Turn turn) {
        boolean odd = turn.number % 2 == 1;
        if (!odd && home == 0 && turn.others.isEmpty()) home = turn.held;
        if (odd && home != 0 && home != turn.forbidden) return home;
        // Keep off home in between, or a visitor could make it forbidden.
        List<Integer> handles = turn.legal();
        handles.remove(Integer.valueOf(home));
        return handles.get(rng.nextInt(handles.size()));
    }

    public static void main(String[] arguments) {
        run(MyBot::new);
    }
}
