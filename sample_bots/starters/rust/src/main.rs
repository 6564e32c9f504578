//! Talks to the arena, in msgpack over ZeroMQ. Your own code goes in bot.rs.

mod bot;

use bot::Bot;
use fastrand::Rng;
use serde_json::{json, Value};
use std::{env, error::Error};

/// What the arena tells a bot when it is to move. A field that a `Value` lacks is null.
pub struct Turn<'a> {
    /// The moves that you may make. Never empty.
    pub legal: &'a [Value],
    /// All that your seat may know now, such as `view["hand"]`.
    pub view: &'a Value,
    /// What you saw happen since your last turn.
    pub events: &'a [Value],
    pub game: &'a str,
    pub options: &'a Value,
    /// What `--param BOT.KEY=VALUE` gave your bot, as in `params["depth"].as_f64()`.
    pub params: &'a Value,
    pub seat: usize,
    pub sides: &'a Value,
    pub time_ms: i64,
    /// Chance that the match's seed repeats.
    pub random: &'a mut Rng,
    /// Set it, and it is shown beside your move.
    pub note: String,
}

/// A list's items. Anything else has none.
pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// A text. Anything else is "".
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// A number. Anything else is 0.
pub fn number(value: &Value) -> i64 {
    value.as_i64().unwrap_or_default()
}

fn take_turn(bot: &mut Bot, start: &Value, message: &Value, random: &mut Rng) -> Value {
    let mut turn = Turn {
        legal: items(&message["legal"]),
        view: &message["view"],
        events: items(&message["events"]),
        game: text(&start["game"]),
        options: &start["options"],
        params: &start["params"],
        seat: number(&start["seat"]) as usize,
        sides: &start["sides"],
        time_ms: number(&message["time_ms"]),
        random,
        note: String::new(),
    };
    let choice = bot.choose(&mut turn);
    json!({"type": "move", "move": choice, "turn_id": message["turn_id"], "note": turn.note})
}

fn main() -> Result<(), Box<dyn Error>> {
    let endpoint = env::var("ARENA_ENDPOINT")
        .map_err(|_| "The arena starts this bot. Try: arena play seep . greedy")?;
    let socket = zmq::Context::new().socket(zmq::REQ)?;
    socket.set_linger(0)?;
    socket.connect(&endpoint)?;

    let mut answer = json!({"type": "hello", "protocol": 1, "token": env::var("ARENA_TOKEN")?});
    let (mut bot, mut start, mut random) = (Bot::default(), Value::Null, Rng::with_seed(0));
    loop {
        socket.send(rmp_serde::to_vec(&answer)?, 0)?;
        let message: Value = rmp_serde::from_slice(&socket.recv_bytes(0)?)?;
        answer = json!({"type": "ok"});
        match text(&message["type"]) {
            "bye" => return Ok(()),
            "start" => {
                bot = Bot::default();
                random = Rng::with_seed(number(&message["seed"]) as u64);
                start = message;
            }
            "turn" => answer = take_turn(&mut bot, &start, &message, &mut random),
            _ => {}
        }
    }
}
