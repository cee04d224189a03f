/** One tournament, from its entries to its final standings. */

import { asPlayer } from "../account/signing-in.js";
import { randomText } from "../client/http.js";
import { isMe, isModerator } from "../client/session.js";
import { tournamentActs } from "../community/acts.js";
import { h } from "../lib/dom.js";
import { counted, listed, moment } from "../lib/words.js";
import { myMatches } from "../mine/my-matches.js";
import { lookForWithdrawals } from "../mine/withdrawals.js";
import { openForm } from "../shell/dialog.js";
import { attempt } from "../shell/notices.js";
import { playerLink } from "../shell/parts.js";
import { linkTo, reopen, setAddress } from "../shell/router.js";
import { copyField } from "../shell/share.js";
import { editTournament } from "../tournaments/creating.js";
import { TournamentFeed } from "../tournaments/feed.js";
import { nameOf, termsOf } from "../tournaments/list.js";
import { goToNextMatch } from "../tournaments/next-match.js";
import { roundSheet, score, standingsSheet } from "../tournaments/sheets.js";
import { conditions, progress } from "../tournaments/words.js";

/** @type {Record<string, string>} */
const CANCELLED = {
  ORGANIZER: "Its organiser has cancelled it.",
  TOO_FEW_PLAYERS: "It was cancelled, since fewer than two players had joined.",
  EXPIRED: "It was cancelled, since nobody started it or its next round.",
};

/** @type {(visit: Visit) => Promise<Shown>} */
export async function tournamentScreen(visit) {
  const feed = await TournamentFeed.open(visit);
  goToNextMatch(feed.tournament, visit.signal);
  if (feed.tournament.invitationCode) setAddress(pathOf(feed));
  const view = () => {
    const { tournament } = feed;
    return h(
      "div.page",
      h(
        "header",
        h("h1", h("bdi", nameOf(tournament))),
        h("p.aside", "By ", playerLink(tournament.organizer), "\u00a0· ", termsOf(tournament)),
      ),
      h("p", { role: "status" }, h("b", stage(feed)), " ", ownPlace(tournament)),
      tournament.status === "OPEN" && h("p.aside", conditions(tournament)),
      h(
        "div.buttons",
        playerButtons(feed),
        organizerButtons(feed),
        isModerator() && tournamentActs(tournament, reopen),
      ),
      invitation(feed),
      h("div.columns", standingsSheet(feed), roundSheet(feed)),
    );
  };
  return { title: () => nameOf(feed.tournament), view };
}

/** @param {TournamentFeed} feed */
function stage({ tournament, standings }) {
  const { status, startsAt, playerCount } = tournament;
  if (status === "OPEN") {
    const start = startsAt ? `It starts on ${moment(startsAt)}.` : "Its organiser will start it.";
    return `${counted(playerCount, "player")} so far. ${start}`;
  }
  if (status === "CANCELLED")
    return CANCELLED[tournament.cancelReason ?? ""] ?? "It was cancelled.";
  if (status === "FINISHED") {
    const winners = standings.nodes
      .filter(({ rank, isDisqualified }) => rank === 1 && !isDisqualified)
      .map(({ player }) => player.name);
    if (!winners.length) return "It has ended without a winner.";
    return [h("bdi", listed(winners)), winners.length > 1 ? " share the win." : " wins."];
  }
  return progress(tournament);
}

/** @param {Tournament} tournament */
function ownPlace(tournament) {
  const { standing, rounds, endedAt } = tournament;
  if (!standing) return !endedAt && whyNobodyJoins(tournament);
  const place =
    rounds.length > 0 &&
    `Your rank is ${standing.rank}, with a score of ${score(standing.score)}. `;
  if (endedAt) return place;
  if (standing.status === "REMOVED") return "The organiser has removed you.";
  if (standing.status === "ENTERED")
    return [place, "Stay here, and you are taken to each of your matches."];
  const why = standing.missedMatchId && "You missed your first turn. ";
  return [place, why, "You are withdrawn, and will not be paired."];
}

/** @param {Tournament} tournament */
function whyNobodyJoins({ status, playerCount, maxPlayers }) {
  if (status !== "OPEN") return "Nobody can join now that it has started.";
  return playerCount >= maxPlayers && "All its places are taken.";
}

/** @param {TournamentFeed} feed */
function playerButtons(feed) {
  const { id, status, standing, endedAt } = feed.tournament;
  const running = myMatches().find((match) => match.tournament?.id === id && !match.endedAt);
  const invitationCode = feed.visit.search.get("invitation");
  const canJoin = standing ? standing.status === "WITHDRAWN" : !whyNobodyJoins(feed.tournament);
  const join = asPlayer(async () => {
    await feed.send("joinTournament", { entropy: randomText(), invitationCode });
    if (standing) await lookForWithdrawals();
  });
  const warning =
    status === "OPEN"
      ? "You give up your place. You can join again while there is room."
      : "You lose each round that you miss, until you come back. A match that has begun goes on.";
  const leave = () =>
    openForm("Leave the tournament?", "Yes, leave", [h("p", warning)], () =>
      feed.send("leaveTournament"),
    );
  return [
    running && h("a.button.primary", { href: `#/matches/${running.id}` }, "Go to your match"),
    !endedAt &&
      canJoin &&
      h("button.button.primary", { key: "join", onclick: join }, standing ? "Come back" : "Join"),
    !endedAt &&
      standing?.status === "ENTERED" &&
      h("button.button", { key: "leave", onclick: leave }, "Leave"),
  ];
}

/** @param {TournamentFeed} feed */
function organizerButtons(feed) {
  const { organizer, endedAt, status, playerCount, awaitsOrganizer, rounds } = feed.tournament;
  if (!isMe(organizer) || endedAt) return null;
  const start = attempt(() => feed.send("startTournament"));
  const warning = h("p", "No further round is paired. Matches that have begun go on.");
  const cancel = () =>
    openForm("Cancel the tournament?", "Yes, cancel it", [warning], () =>
      feed.send("cancelTournament"),
    );
  return [
    status === "OPEN" &&
      h(
        "button.button.primary",
        { key: "start", disabled: playerCount < 2, onclick: start },
        "Start now",
      ),
    awaitsOrganizer &&
      h(
        "button.button.primary",
        { key: "round", onclick: attempt(() => feed.send("startRound")) },
        `Start round ${rounds.length + 1}`,
      ),
    h("button.button", { key: "edit", onclick: () => editTournament(feed) }, "Edit"),
    h("button.button", { key: "cancel", onclick: cancel }, "Cancel the tournament"),
  ];
}

/** @param {TournamentFeed} feed With the code of a private one, if the viewer has it. */
function pathOf({ tournament, visit }) {
  const code = tournament.private && (tournament.invitationCode ?? visit.search.get("invitation"));
  return `tournaments/${tournament.id}${code ? `?${new URLSearchParams({ invitation: code })}` : ""}`;
}

/** @param {TournamentFeed} feed */
function invitation(feed) {
  const { status, endedAt, private: isPrivate } = feed.tournament;
  const link = linkTo(pathOf(feed));
  if (endedAt || (status !== "OPEN" && !isPrivate)) return null;
  if (isPrivate && !link.includes("?invitation="))
    return h("p.aside", "It is private. Its organiser has the link that lets others in.");
  return h(
    "div.invitation.panel.sheet",
    copyField(
      status === "OPEN" ? "Invite players with this link" : "Let others watch with this link",
      link,
    ),
  );
}
