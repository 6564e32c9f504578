// The table of Swoop and Sweep.

const MOST_FANNED = 13; // in a longer hand or pile, equal cards are stacked

function sheddingSeat(table, seat) {
  const [hand, up, down] = ["hand", "up", "down"].map((part) => table.now(`${part} ${seat}`));
  const slots = down.map((under, slot) =>
    el(
      "div",
      { class: "slot", title: `Slot ${slot}` },
      under === null ? emptySlot() : card(under, { face: rankFace, classes: "down" }),
      up[slot] !== null && card(up[slot], { face: rankFace, classes: "up" }),
    ),
  );
  const out = !hand.length && down.every((under) => under === null);
  return seatBox(
    table,
    seat,
    out ? badge("out", "bright") : badge(`${hand.length} in hand`),
    div(
      "holding",
      el("div", { class: "slots", "data-place": `row ${seat}` }, slots),
      placed(table, `hand ${seat}`, { face: rankFace, classes: "hand", stacked: hand.length > MOST_FANNED }),
    ),
  );
}

LAYOUTS.shedding = (table) => {
  const [pile, cleared, undealt] = ["pile", "cleared", "undealt"].map(table.now);
  const justCleared = cleared.count > (table.before("cleared") ?? cleared).count;
  const top = (value, classes) => div("fan small", value === undefined ? emptySlot() : card(value, { face: rankFace, classes }));
  const fanned = placed(table, "pile", { face: rankFace, classes: "pile", stacked: pile.length > MOST_FANNED });
  if (!pile.length) fanned.append(emptySlot());
  const drawn = around(
    seatsOf(table).map((seat) => sheddingSeat(table, seat)),
    div(
      "spots",
      spot(pile.length ? `Pile of ${pile.length}` : "No pile", fanned),
      div("spots", spot(`${undealt} undealt`, top(undealt ? BACK : undefined)), spot(`${cleared.count} cleared`, top(cleared.latest[0], justCleared ? "fresh" : "spent"))),
    ),
  );
  const jokers = REPLAY.game === "swoop" ? " ★ is a joker." : "";
  return [drawn, legend(`Blue cards lie face down. A row's slots are 0 to 3 from the left.${jokers}`)];
};
