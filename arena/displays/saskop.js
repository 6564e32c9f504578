// Saskop's table.

function saskopTrick(table) {
  const { plays, winner } = table.now("trick");
  const earlier = (table.before("trick")?.plays ?? plays).map((play) => play.card);
  const places = ["south", "west", "north", "east"].map((point, seat) => {
    const value = plays.find((play) => play.seat === seat)?.card;
    const classes = `${earlier.includes(value) ? "" : "fresh"} ${table.now("trumps").includes(value) ? "marked" : ""}`;
    return div(point, value ? card(value, { classes }) : emptySlot(), seat === winner && badge("wins", "bright"));
  });
  return el("div", { class: "trick", "data-place": "trick" }, places);
}

function saskopContract(table) {
  const [trump, caller] = [table.now("trump"), table.now("caller")];
  if (!trump) return div("contract", div("label", "No trumps yet"));
  return div(
    "contract",
    span(`suit ${colourOf(trump)}`, pip(trump)),
    div("label", el("b", {}, `Trumps: ${SUITS[trump][1]}`), el("div", {}, caller === null ? "no caller" : ["called by ", seatName(table.timeline, caller)])),
  );
}

LAYOUTS.saskop = (table) => {
  const seats = seatsOf(table).map((seat) => {
    const calls = [...table.now(`calls ${seat}`), table.now(`steepled ${seat}`) && "steepled"];
    const badges = present(calls).map((call) => badge(call, call === "caller" ? "bright" : ""));
    return seatBox(table, seat, badges, placed(table, `hand ${seat}`, { classes: "hand", marked: table.now("trumps") }));
  });
  const tallies = [0, 1].map((side) =>
    div("label", sideName(table.timeline, side), el("div", {}, `${counted(table.now("tricks")[side], "trick")}, ${counted(table.now("points")[side], "point")}`)),
  );
  return [around(seats, [saskopContract(table), saskopTrick(table), div("tallies", tallies)]), legend("A gold band marks a trump.")];
};
