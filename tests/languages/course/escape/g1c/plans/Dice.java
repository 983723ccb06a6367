package escape.g1c.plans;

public class Dice {
    public final int sides;
    private int state;

    public Dice(int sides) {
        this.sides = sides;
    }

    public int rollOtherThan(int last, int salt) {
        state = (state * 75 + 74 + salt) % 65537;
        return (last + state % (sides - 1)) % sides + 1;
    }
}
