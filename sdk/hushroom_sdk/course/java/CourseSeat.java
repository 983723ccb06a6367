import escape.sim.Player;
import hushroom.EscapeBot;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.util.function.Supplier;

/** Plays one seat for a 2017 submission: java CourseSeat escape.TEAM.Player */
public final class CourseSeat extends EscapeBot {
    private final Player player;

    private CourseSeat(String className) {
        try {
            Constructor<?> constructor = Class.forName(className).getDeclaredConstructor();
            constructor.setAccessible(true);
            player = (Player) constructor.newInstance();
        } catch (InvocationTargetException error) {
            throw new IllegalStateException("its constructor threw " + error.getCause(), error);
        } catch (ReflectiveOperationException | ClassCastException error) {
            throw new IllegalStateException(className
                    + " must implement escape.sim.Player and have a constructor without arguments");
        }
    }

    @Override
    protected int grab(Turn turn) {
        return turn.number == 1 ? player.init(players) : player.attempt(turn.others);
    }

    public static void main(String[] arguments) {
        run(new Supplier<CourseSeat>() { // a JVM's first lambda adds a fifth to its start
            @Override
            public CourseSeat get() {
                return new CourseSeat(arguments[0]);
            }
        });
    }
}
