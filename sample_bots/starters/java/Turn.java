import java.util.List;
import java.util.Random;

/** What the arena tells a bot when it is to move. */
class Turn {
    final List<Value> legal;  // the moves that you may make; never empty
    final Value view;         // all that your seat may know now
    final List<Value> events; // what you saw happen since your last turn
    final String game;
    final Value options;
    final Value params;       // what `--param BOT.KEY=VALUE` gave your bot
    final int seat;
    final Value sides;
    final int timeMs;
    final Random random;      // chance that the match's seed repeats
    String note = "";         // set it, and it is shown beside your move

    Turn(Value start, Value turn, Random random) {
        legal = turn.get("legal").items();
        view = turn.get("view");
        events = turn.get("events").items();
        game = start.get("game").text();
        options = start.get("options");
        params = start.get("params");
        seat = start.get("seat").number();
        sides = start.get("sides");
        timeMs = turn.get("time_ms").number();
        this.random = random;
    }
}
