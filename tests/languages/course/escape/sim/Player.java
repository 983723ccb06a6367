package escape.sim;

public interface Player {
    int init(int n);

    int attempt(java.util.List<Integer> conflicts);
}
