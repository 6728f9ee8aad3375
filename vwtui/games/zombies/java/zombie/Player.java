package zombie;

/** An entry. One object plays the whole team, and is asked once a turn for each living player. */
public interface Player {
    Action doTurn(PlayerContext context);
}
