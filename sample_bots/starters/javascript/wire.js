// Talks to the arena, in msgpack over ZeroMQ. Your own code goes in bot.js.

import { move } from "./bot.js";

const { Request } = await load("zeromq");
const { decode, encode } = await load("@msgpack/msgpack");

async function load(name) {
  try {
    return await import(name);
  } catch (error) {
    if (error.code !== "ERR_MODULE_NOT_FOUND") throw error;
    fail(`Cannot find package '${name}'. Run \`npm install\` in the bot's folder.`);
  }
}

function fail(message) {
  console.error(message);
  process.exit(1);
}

// Math.random() takes no seed. This is a counter, scrambled.
function seededRandom(seed) {
  return () => {
    seed = (seed + 0x9e3779b9) | 0;
    let bits = Math.imul(seed ^ (seed >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
}

function startMatch({ game, options, params = {}, seat, sides, seed }) {
  return { game, options, params, seat, sides, memory: {}, random: seededRandom(seed) };
}

async function takeTurn(match, { view, legal, events, time_ms: timeMs, turn_id }) {
  const notes = [];
  const note = (text) => notes.push(text);
  const choice = await move({ ...match, view, legal, events, timeMs, note });
  return { type: "move", move: choice, turn_id, note: notes.join("\n") };
}

const { ARENA_ENDPOINT: endpoint, ARENA_TOKEN: token } = process.env;
if (!endpoint) fail("The arena starts this bot. Try: arena play seep . greedy");

const socket = new Request({ linger: 0 });
socket.connect(endpoint);

let answer = { type: "hello", protocol: 1, token };
let match;
for (;;) {
  await socket.send(encode(answer));
  const [frame] = await socket.receive();
  const message = decode(frame);
  if (message.type === "bye") process.exit(0);
  if (message.type === "start") match = startMatch(message);
  answer = message.type === "turn" ? await takeTurn(match, message) : { type: "ok" };
}
