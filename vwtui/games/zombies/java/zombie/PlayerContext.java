package zombie;

import static zombie.Constants.CENTRE_OF_VISION;
import static zombie.Constants.SHOOT_RANGE;
import static zombie.Constants.VISION_RANGE;

import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;

/** What one player knows on its turn. */
public class PlayerContext {
    private final PlayerId self;
    private final PlayerId[][] field;
    private final int x;
    private final int y;
    private final int bullets;
    private final int clock;
    private final int size;

    PlayerContext(PlayerId[][] field, int x, int y, int bullets, int clock, int size) {
        this.self = field[CENTRE_OF_VISION][CENTRE_OF_VISION];
        this.field = field;
        this.x = x;
        this.y = y;
        this.bullets = bullets;
        this.clock = clock;
        this.size = size;
    }

    /** 17 by 17, [x][y], with this player at [8][8] and null on empty squares. */
    public PlayerId[][] getPlayField() {
        return field;
    }

    /** The piece at this offset; null if the square is empty or out of sight. */
    public PlayerId lookAround(int dx, int dy) {
        boolean inSight = Math.max(Math.abs((long) dx), Math.abs((long) dy)) <= VISION_RANGE;
        return inSight ? field[CENTRE_OF_VISION + dx][CENTRE_OF_VISION + dy] : null;
    }

    /** Every piece in range: bodies, zombies, team-mates and this player too. */
    public Set<PlayerId> shootablePlayers() {
        int first = CENTRE_OF_VISION - SHOOT_RANGE;
        int end = CENTRE_OF_VISION + SHOOT_RANGE + 1;
        Set<PlayerId> inRange = new HashSet<>();
        for (PlayerId[] column : Arrays.asList(field).subList(first, end)) {
            inRange.addAll(Arrays.asList(column).subList(first, end));
        }
        inRange.remove(null);
        return inRange;
    }

    public PlayerId getId() {
        return self;
    }

    public int getX() {
        return x;
    }

    public int getY() {
        return y;
    }

    public int getBullets() {
        return bullets;
    }

    public int getGameClock() {
        return clock;
    }

    public int getBoardSize() {
        return size;
    }
}
