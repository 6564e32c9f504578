// What the arena tells a bot, and what a bot must provide.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <random>
#include <string>
#include <vector>

// A piece of a message, as in view["hand"][0].text. Members of another kind than its own are
// empty or 0.
struct Value {
    bool is_nil = true;
    bool truth = false;
    int number = 0;
    double real = 0;  // the number with its fraction, which only a parameter can have
    std::string text;
    std::vector<Value> items;
    std::map<std::string, Value> fields;

    const Value& operator[](std::size_t index) const { return items.at(index); }

    // A field that is not there is nil.
    const Value& operator[](const std::string& name) const {
        static const Value nil;
        auto field = fields.find(name);
        return field == fields.end() ? nil : field->second;
    }
};

struct Turn {
    const std::vector<Value>& legal;   // the moves that you may make; never empty
    const Value& view;                 // all that your seat may know now
    const std::vector<Value>& events;  // what you saw happen since your last turn
    const std::string& game;
    const Value& options;
    const Value& params;  // what `--param BOT.KEY=VALUE` gave your bot
    int seat;
    const Value& sides;
    int time_ms;
    std::mt19937& random;  // chance that the match's seed repeats
    std::string note;      // set it, and it is shown beside your move
};

struct Player {
    virtual ~Player() = default;
    // Returns an index into turn.legal.
    virtual std::size_t move(Turn& turn) = 0;
};

// Called at the start of each match.
std::unique_ptr<Player> new_player();
