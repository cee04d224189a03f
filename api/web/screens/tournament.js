/** One tournament, from its entries to its final standings. */

import { asPlayer } from "../account/signing-in.js";
import { icon } from "../art/icons.js";
import { randomText } from "../client/http.js";
import { isMe, isModerator } from "../client/session.js";
import { tournamentActs } from "../community/acts.js";
import { h } from "../lib/dom.js";
import { counted, listed, moment } from "../lib/words.js";
import { myMatches } from "../mine/my-matches.js";
import { openForm } from "../shell/dialog.js";
import { attempt } from "../shell/notices.js";
import { playerLink } from "../shell/parts.js";
import { linkTo, reopen } from "../shell/router.js";
import { copyLink, linkField } from "../shell/share.js";
import { TournamentFeed } from "../tournaments/feed.js";
import { nameOf, termsOf } from "../tournaments/list.js";
import { goToNextMatch } from "../tournaments/next-match.js";
import { roundSheet, score, standingsSheet } from "../tournaments/sheets.js";

/** @type {Record<string, string>} */
const CANCELLED = {
  ORGANIZER: "Its organiser has cancelled it.",
  TOO_FEW_PLAYERS: "It was cancelled, since fewer than two players had joined.",
  EXPIRED: "It was cancelled, since nobody started it.",
};

/** @type {(visit: Visit) => Promise<Shown>} */
export async function tournamentScreen(visit) {
  const feed = await TournamentFeed.open(visit);
  goToNextMatch(feed.tournament, visit.signal);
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
      h(
        "div.buttons",
        playerButtons(feed),
        organizerButtons(feed),
        isModerator() && tournamentActs(tournament, reopen),
      ),
      invitation(tournament),
      h("div.columns", standingsSheet(feed), roundSheet(feed)),
    );
  };
  return { title: () => nameOf(feed.tournament), view };
}

/** @param {TournamentFeed} feed */
function stage({ tournament, standings }) {
  const { status, startsAt, rounds, plannedRounds, nextRoundAt, playerCount } = tournament;
  if (status === "OPEN") {
    const start = startsAt ? `It starts on ${moment(startsAt)}.` : "Its organiser will start it.";
    return `${counted(playerCount, "player")} so far. ${start}`;
  }
  if (status === "CANCELLED")
    return CANCELLED[tournament.cancelReason ?? ""] ?? "It was cancelled.";
  if (status === "FINISHED") {
    const winners = standings.nodes
      .filter(({ rank }) => rank === 1)
      .map(({ player }) => player.name);
    return [h("bdi", listed(winners)), winners.length > 1 ? " share the win." : " wins."];
  }
  return nextRoundAt && rounds.length !== plannedRounds
    ? `Round ${rounds.length + 1} of ${plannedRounds} starts on ${moment(nextRoundAt)}.`
    : `Round ${rounds.length} of ${plannedRounds} is being played.`;
}

/** @param {Tournament} tournament */
function ownPlace({ standing, rounds, endedAt }) {
  if (!standing) return null;
  const place =
    rounds.length > 0 &&
    `Your rank is ${standing.rank}, with a score of ${score(standing.score)}. `;
  if (endedAt) return place;
  if (standing.status === "REMOVED") return "The organiser has removed you.";
  if (standing.status === "WITHDRAWN") return [place, "You are withdrawn, and will not be paired."];
  return [place, "Stay here, and you are taken to each of your matches."];
}

/** @param {TournamentFeed} feed */
function playerButtons(feed) {
  const { id, status, standing, endedAt, organizer } = feed.tournament;
  const running = myMatches().find((match) => match.tournament?.id === id && !match.endedAt);
  const invitationCode = feed.visit.search.get("invitation");
  const isAdmitted = !feed.tournament.private || invitationCode || isMe(organizer);
  const canJoin = standing ? standing.status === "WITHDRAWN" : status === "OPEN" && isAdmitted;
  const join = asPlayer(async () => {
    await feed.send("joinTournament", { entropy: randomText(), invitationCode });
  });
  return [
    running && h("a.button.primary", { href: `#/matches/${running.id}` }, "Go to your match"),
    !endedAt &&
      canJoin &&
      h("button.button.primary", { key: "join", onclick: join }, standing ? "Come back" : "Join"),
    !endedAt &&
      standing?.status === "ENTERED" &&
      h(
        "button.button",
        { key: "leave", onclick: attempt(() => feed.send("leaveTournament")) },
        "Leave",
      ),
  ];
}

/** @param {TournamentFeed} feed */
function organizerButtons(feed) {
  const { organizer, endedAt, status, playerCount } = feed.tournament;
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
    h("button.button", { key: "cancel", onclick: cancel }, "Cancel the tournament"),
  ];
}

/** @param {Tournament} tournament */
function invitation({ id, status, organizer, invitationCode }) {
  if (!isMe(organizer) || (status !== "OPEN" && !invitationCode)) return null;
  const link = linkTo(`tournaments/${id}${invitationCode ? `?invitation=${invitationCode}` : ""}`);
  return h(
    "div.invitation.panel.sheet",
    linkField(
      status === "OPEN" ? "Invite players with this link" : "Let others watch with this link",
      link,
    ),
    h("button.button", { onclick: () => copyLink(link) }, icon("link"), "Copy"),
  );
}
