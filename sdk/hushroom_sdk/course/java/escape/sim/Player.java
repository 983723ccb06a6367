package escape.sim;

import java.util.List;

/** What a 2017 submission implements. */
public interface Player {
    /** Returns the first handle, from 1 to n. */
    int init(int n);

    /** Returns the next handle, given the other players who were on the last one. */
    int attempt(List<Integer> conflicts);
}
