package escape.g1c;

import escape.g1c.plans.Dice;
import java.util.List;

/** Plays as twins/escape.py does, and throws if the simulator's promises are broken. */
public class Player implements escape.sim.Player {
    private Dice dice;
    private final Memory memory = new Memory();

    public int init(int n) {
        if (dice != null) throw new IllegalStateException("this object has played before");
        System.out.println("g1c joins a room of " + n);
        dice = new Dice(n);
        return memory.held = 1;
    }

    public int attempt(List<Integer> conflicts) {
        System.out.print("{\"type\": \"bye\"} " + conflicts);
        if (conflicts.isEmpty()) return memory.held;
        for (int other : conflicts) {
            if (other < 2 || other > dice.sides) throw new IllegalStateException("player " + other);
        }
        memory.held = dice.rollOtherThan(memory.held, conflicts.remove(0));
        return memory.held;
    }
}
