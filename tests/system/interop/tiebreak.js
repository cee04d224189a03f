// FIDE's scores and Buchholz for each tournament in a JSON file, by npm's `tiebreak`.
import { readFileSync } from "node:fs";
import { Results, Tiebreaker, TournamentType, UnplayedRoundsAdjustment } from "tiebreak";

const figures = JSON.parse(readFileSync(process.argv[2], "utf8")).map(({ players, rounds }) => {
  const results = new Results(TournamentType.SWISS, rounds);
  const fide = new Tiebreaker(results, UnplayedRoundsAdjustment.FIDE_2023);
  const last = rounds.length;
  return players.map((player) => [fide.score(player, last), fide.buchholz(player, last)]);
});
console.log(JSON.stringify(figures));
