import java.io.IOException;
import java.util.Random;
import org.msgpack.core.MessageBufferPacker;
import org.msgpack.core.MessagePack;
import org.zeromq.ZMQ;

/** Talks to the arena, in msgpack over ZeroMQ. Your own code goes in Bot.java. */
class Wire {
    public static void main(String[] arguments) {
        String endpoint = System.getenv("ARENA_ENDPOINT");
        if (endpoint == null) {
            System.err.println("The arena starts this bot. Try: arena play seep . greedy");
            System.exit(1);
        }
        // Without an exit, ZeroMQ's threads could keep a failed bot alive until its time is up.
        try {
            ZMQ.Socket socket = ZMQ.context(1).socket(ZMQ.REQ);
            socket.connect(endpoint);
            serve(socket);
            System.exit(0);
        } catch (Throwable error) {
            error.printStackTrace();
            System.exit(1);
        }
    }

    private static void serve(ZMQ.Socket socket) throws IOException {
        send(socket, "type", "hello", "protocol", 1, "token", System.getenv("ARENA_TOKEN"));
        Value start = null;
        Random random = null;
        Bot bot = null;
        while (true) {
            Value message = new Value(MessagePack.newDefaultUnpacker(socket.recv()).unpackValue());
            String type = message.get("type").text();
            if (type.equals("bye")) return;
            if (type.equals("start")) {
                start = message;
                random = new Random(start.get("seed").number());
                bot = new Bot();
            }
            if (type.equals("turn")) {
                Turn turn = new Turn(start, message, random);
                int choice = bot.move(turn);
                int id = message.get("turn_id").number();
                send(socket, "type", "move", "move", choice, "turn_id", id, "note", turn.note);
            } else {
                send(socket, "type", "ok");
            }
        }
    }

    /** Sends a map, given as key, value, key, value... */
    private static void send(ZMQ.Socket socket, Object... parts) throws IOException {
        MessageBufferPacker packer = MessagePack.newDefaultBufferPacker();
        packer.packMapHeader(parts.length / 2);
        for (Object part : parts) {
            if (part instanceof Integer number) packer.packInt(number);
            else packer.packString(String.valueOf(part));
        }
        socket.send(packer.toByteArray(), 0);
    }
}
