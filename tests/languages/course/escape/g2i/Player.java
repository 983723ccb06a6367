package escape.g2i;

import java.util.List;

/** Throws at first, and then never lets go of handle 1. */
public class Player implements escape.sim.Player {
    public int init(int n) {
        return (new int[0])[n];
    }

    public int attempt(List<Integer> conflicts) {
        return 1;
    }
}
