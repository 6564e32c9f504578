// Talks to the arena, in msgpack over ZeroMQ. Your own code goes in bot.cpp.
#include "wire.hpp"

#include <cstdio>
#include <cstdlib>
#include <msgpack.hpp>
#include <zmq.hpp>

namespace {

Value to_value(const msgpack::object& object) {
    Value value;
    value.is_nil = object.is_nil();
    switch (object.type) {
        case msgpack::type::BOOLEAN:
            value.truth = object.via.boolean;
            break;
        case msgpack::type::POSITIVE_INTEGER:
        case msgpack::type::NEGATIVE_INTEGER:
            value.real = value.number = object.as<int>();
            break;
        case msgpack::type::FLOAT64:
            value.real = object.via.f64;
            break;
        case msgpack::type::STR:
            value.text = object.as<std::string>();
            break;
        case msgpack::type::ARRAY:
            for (const auto& item : object.via.array) value.items.push_back(to_value(item));
            break;
        case msgpack::type::MAP:
            for (const auto& [key, field] : object.via.map)
                value.fields[key.as<std::string>()] = to_value(field);
            break;
        default:
            break;
    }
    return value;
}

// Sends a map, given as key, value, key, value...
template <typename... Parts>
void send(zmq::socket_t& socket, const Parts&... parts) {
    msgpack::sbuffer buffer;
    msgpack::packer<msgpack::sbuffer> packer(buffer);
    packer.pack_map(sizeof...(parts) / 2);
    (packer.pack(parts), ...);
    socket.send(zmq::const_buffer(buffer.data(), buffer.size()));
}

Value receive(zmq::socket_t& socket) {
    zmq::message_t frame;
    (void)socket.recv(frame);
    return to_value(msgpack::unpack(frame.data<char>(), frame.size()).get());
}

}  // namespace

int main() {
    const char* endpoint = std::getenv("ARENA_ENDPOINT");
    const char* token = std::getenv("ARENA_TOKEN");
    if (!endpoint || !token) {
        std::fputs("The arena starts this bot. Try: arena play seep . greedy\n", stderr);
        return 1;
    }
    std::setvbuf(stdout, nullptr, _IONBF, 0);  // what was printed before a crash reaches the log

    zmq::context_t context;
    zmq::socket_t socket(context, zmq::socket_type::req);
    socket.set(zmq::sockopt::linger, 0);
    socket.connect(endpoint);
    send(socket, "type", "hello", "protocol", 1, "token", token);

    Value start;
    std::mt19937 random;
    std::unique_ptr<Player> player;
    while (true) {
        const Value message = receive(socket);
        const std::string& type = message["type"].text;
        if (type == "bye") return 0;
        if (type == "start") {
            start = message;
            random.seed(start["seed"].number);
            player = new_player();
        }
        if (type == "turn") {
            Turn turn{message["legal"].items, message["view"], message["events"].items,
                      start["game"].text, start["options"], start["params"], start["seat"].number,
                      start["sides"], message["time_ms"].number, random, ""};
            const std::size_t choice = player->move(turn);
            const int id = message["turn_id"].number;
            send(socket, "type", "move", "move", choice, "turn_id", id, "note", turn.note);
        } else {
            send(socket, "type", "ok");
        }
    }
}
