// Talks to the arena, in JSON lines over standard input and output. Your own code goes in bot.go.

package main

import (
	"encoding/json"
	"log"
	"math/rand"
	"os"
)

// Turn is what the arena tells a bot when it is to move.
type Turn struct {
	Legal   []Value // the moves that you may make; never empty
	View    Value   // all that your seat may know now
	Events  []Value // what you saw happen since your last turn
	Game    string
	Options Value
	Params  Value // what `--param BOT.KEY=VALUE` gave your bot
	Seat    int
	Sides   Value
	TimeMs  int
	Random  *rand.Rand // chance that the match's seed repeats
	Note    string     // set it, and it is shown beside your move
}

// Value is a piece of a message, as in view.Get("hand").Items()[0].Text().
// A field that is not there is nil, and a value that is read as another kind is empty or 0.
type Value struct{ Raw any }

func (v Value) Text() string { text, _ := v.Raw.(string); return text }
func (v Value) Number() int  { number, _ := v.Raw.(float64); return int(number) }
func (v Value) Truth() bool  { return v.Raw == true }
func (v Value) IsNil() bool  { return v.Raw == nil }

// Real is a number with its fraction, which only a parameter can have.
func (v Value) Real() float64 { number, _ := v.Raw.(float64); return number }

func (v Value) Get(name string) Value {
	fields, _ := v.Raw.(map[string]any)
	return Value{fields[name]}
}

func (v Value) Items() []Value {
	list, _ := v.Raw.([]any)
	items := make([]Value, len(list))
	for index, item := range list {
		items[index] = Value{item}
	}
	return items
}

func takeTurn(bot *Bot, start, message Value, random *rand.Rand) map[string]any {
	turn := Turn{
		Legal:   message.Get("legal").Items(),
		View:    message.Get("view"),
		Events:  message.Get("events").Items(),
		Game:    start.Get("game").Text(),
		Options: start.Get("options"),
		Params:  start.Get("params"),
		Seat:    start.Get("seat").Number(),
		Sides:   start.Get("sides"),
		TimeMs:  message.Get("time_ms").Number(),
		Random:  random,
	}
	choice := bot.Move(&turn)
	id := message.Get("turn_id").Number()
	return map[string]any{"type": "move", "move": choice, "turn_id": id, "note": turn.Note}
}

func main() {
	input, output := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	os.Stdout = os.Stderr // fmt.Println then goes to the log, and not between the messages

	var bot *Bot
	var start Value
	var random *rand.Rand
	answer := map[string]any{"type": "hello", "protocol": 1}
	for {
		if err := output.Encode(answer); err != nil {
			log.Fatal("could not write to the arena: ", err)
		}
		var message Value
		if err := input.Decode(&message.Raw); err != nil {
			log.Fatal("could not read from the arena: ", err)
		}
		answer = map[string]any{"type": "ok"}
		switch message.Get("type").Text() {
		case "bye":
			return
		case "start":
			bot, start = &Bot{}, message
			random = rand.New(rand.NewSource(int64(start.Get("seed").Number())))
		case "turn":
			answer = takeTurn(bot, start, message, random)
		}
	}
}
