package zombie;

import static zombie.Constants.CENTRE_OF_VISION;
import static zombie.Constants.VISION_WIDTH;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.Constructor;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Plays one entry over vwtui's bot protocol: {@code java -cp out zombie.Main Starter}. */
public final class Main {
    /** No piece has this number, so a shot at it only costs a bullet. */
    private static final int NOBODY = -1;

    private final Player entry;
    private String team;

    private Main(Player entry) {
        this.entry = entry;
    }

    public static void main(String[] arguments) throws Exception {
        // Standard output carries the protocol, so whatever an entry prints goes to its log.
        PrintStream replies = System.out;
        System.setOut(System.err);
        Main main = new Main(create(arguments.length > 0 ? arguments[0] : "Starter"));
        BufferedReader lines =
                new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            Map<?, ?> message = (Map<?, ?>) Json.parse(line);
            Object type = message.get("type");
            if ("start".equals(type)) {
                replies.println(main.start(message));
            } else if ("turn".equals(type)) {
                replies.println(main.turn(message));
            } else if ("end".equals(type)) {
                break;
            }
            replies.flush();
        }
        System.exit(0);
    }

    private static Player create(String name) throws ReflectiveOperationException {
        boolean inPlayer = Main.class.getResource("/player/" + name + ".class") != null;
        String qualified = inPlayer ? "player." + name : name;
        Constructor<?> constructor = Class.forName(qualified).getDeclaredConstructor();
        constructor.setAccessible(true);
        return (Player) constructor.newInstance();
    }

    private String start(Map<?, ?> message) {
        team = (String) message.get("you");
        Move.DICE.setSeed(whole(message.get("seed")));
        return "{\"ready\":true}";
    }

    private String turn(Map<?, ?> message) {
        int tick = whole(message.get("tick"));
        List<?> players = new ArrayList<>((List<?>) message.get("players"));
        Collections.shuffle(players, Move.DICE);
        StringJoiner orders = new StringJoiner(",", "[", "]");
        String error = "";
        for (Object player : players) {
            PlayerContext context = context((Map<?, ?>) player, tick, whole(message.get("size")));
            try {
                Action action = entry.doTurn(context);
                // As in 2014, any other answer, null included, means standing still.
                if (action instanceof Shoot || (action instanceof Move && action != Move.STAY)) {
                    orders.add("{\"player\":" + context.getId().getNumber() + verb(action) + "}");
                }
            } catch (Throwable thrown) {
                // This player stands still, and the rest of the team plays on.
                error = error.isEmpty() ? ",\"error\":" + Json.quote(trace(thrown)) : error;
            }
        }
        return "{\"tick\":" + tick + ",\"orders\":" + orders + error + "}";
    }

    private PlayerContext context(Map<?, ?> player, int tick, int size) {
        PlayerId[][] field = new PlayerId[VISION_WIDTH][VISION_WIDTH];
        field[CENTRE_OF_VISION][CENTRE_OF_VISION] = piece(team, player.get("id"));
        for (Object sighting : (List<?>) player.get("sees")) {
            List<?> seen = (List<?>) sighting;
            field[CENTRE_OF_VISION + whole(seen.get(0))][CENTRE_OF_VISION + whole(seen.get(1))] =
                    piece((String) seen.get(2), seen.get(3));
        }
        int x = whole(player.get("x"));
        int y = whole(player.get("y"));
        return new PlayerContext(field, x, y, whole(player.get("bullets")), tick, size);
    }

    /** In 2014 a team was named after its class, and entries know their own by that name. */
    private PlayerId piece(String name, Object number) {
        String known = name.equals(team) ? entry.getClass().getSimpleName() : name;
        return new PlayerId(known, whole(number));
    }

    private static String verb(Action action) {
        if (action instanceof Move) {
            return ",\"move\":\"" + ((Move) action).name() + "\"";
        }
        PlayerId target = ((Shoot) action).getTarget();
        return ",\"shoot\":" + (target == null ? NOBODY : target.getNumber());
    }

    private static String trace(Throwable thrown) {
        StringWriter trace = new StringWriter();
        thrown.printStackTrace(new PrintWriter(trace));
        return trace.toString().substring(0, Math.min(4000, trace.getBuffer().length()));
    }

    private static int whole(Object number) {
        return ((Double) number).intValue();
    }
}
