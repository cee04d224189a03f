/** The moderators' screen: the open reports, the server's own affairs, and what has been done. */

import { query } from "../client/http.js";
import { actButton, matchActs, playerActs } from "../community/acts.js";
import { messageLine } from "../community/chat.js";
import { announcementSheet, INVITES, invitesSheet } from "../community/site.js";
import { h } from "../lib/dom.js";
import { PAGE_INFO, Pages } from "../lib/pages.js";
import { redraw } from "../lib/redraw.js";
import { listed, moment, titled } from "../lib/words.js";
import { matchList } from "../lobby/match-list.js";
import { MESSAGE, PLAYER, SUMMARY } from "../match/fields.js";
import { moreButton, playerLink } from "../shell/parts.js";

const REPORTS = `query($after: String) {
  list: reports(first: 10, after: $after) {
    nodes {
      id at reason isAutomatic matches { ${SUMMARY} } reporter { ${PLAYER} } player { ${PLAYER} isBanned }
      match { ${SUMMARY} isVoid } message { id } isMessageDeleted chat { ${MESSAGE} }
    }
    ${PAGE_INFO}
  }
}`;
const ACTS = `query($after: String) {
  list: moderationActs(after: $after) {
    nodes { kind at reason matchId tournamentId moderator { ${PLAYER} } player { ${PLAYER} } }
    ${PAGE_INFO}
  }
}`;

/** @type {(visit: Visit) => Promise<Shown>} */
export async function moderationScreen({ signal }) {
  const { account } = await query("{ account { isModerator } }", {}, signal);
  if (!account?.isModerator) throw new Error("Only moderators can open this page.");
  const load = () =>
    Promise.all(
      [REPORTS, INVITES, ACTS].map((document) =>
        new Pages(async (after) => (await query(document, { after }, signal)).list).more(),
      ),
    );
  let [reports, invites, acts] = await load();
  const refresh = async () => {
    [reports, invites, acts] = await load();
    redraw();
  };
  const view = () =>
    h(
      "div.page",
      h("h1", "Moderation"),
      sheet("Open reports", reports, "No report is waiting.", (report) =>
        reportEntry(report, refresh),
      ),
      invitesSheet(invites, refresh),
      announcementSheet(),
      sheet("What has been done", acts, "Nothing yet.", actEntry),
    );
  return { title: () => "Moderation", view };
}

/** @type {(title: string, pages: Pages<any>, ifNone: string, entry: (node: any) => View) => View} */
const sheet = (title, pages, ifNone, entry) =>
  h(
    "section.panel.sheet",
    { "aria-label": title },
    h("h2", title),
    pages.nodes.length ? h("ul.entries", pages.nodes.map(entry)) : h("p.aside", ifNone),
    moreButton(pages),
  );

/** @type {(report: any, refresh: () => unknown) => View} */
function reportEntry(report, refresh) {
  const { id, at, reason, reporter, player, match, message, chat } = report;
  const close = {
    verb: "Close the report",
    effect: "The report is deleted. Nothing happens to the player.",
    mutation: "closeReport",
    input: { reportId: id },
  };
  const line = (/** @type {Message} */ each) => {
    const act = { verb: "Delete", effect: each.text, mutation: "deleteMessage" };
    return messageLine(each, [
      each.id === message?.id && h("span.tag", "reported"),
      actButton({ ...act, input: { messageId: each.id } }, refresh),
    ]);
  };
  return h(
    "li",
    { key: id },
    h(
      "p",
      report.isAutomatic ? "The server" : playerLink(reporter),
      " reports ",
      playerLink(player),
      " ",
      h("small", moment(at)),
    ),
    h("blockquote", h("bdi", reason)),
    match &&
      h(
        "a",
        { href: `#/matches/${match.id}` },
        h(
          "bdi",
          match.title ?? listed(match.players.map((/** @type {Player} */ { name }) => name)),
        ),
      ),
    report.isAutomatic &&
      matchList(report.matches, "", ({ endedAt }) => h("small", moment(endedAt ?? ""))),
    chat.length > 0 && h("ul.messages", chat.map(line)),
    report.isMessageDeleted && h("p.aside", "The reported message has been deleted."),
    h(
      "div.buttons",
      playerActs(player, refresh),
      match && matchActs(match, refresh),
      actButton(close, refresh),
    ),
  );
}

/** @param {any} act */
const actEntry = ({ kind, at, reason, matchId, tournamentId, moderator, player }) =>
  h(
    "li",
    h(
      "p",
      kind === "LAPSE_REPORT" ? "Erased while a report was open: " : `${titled(kind)}: `,
      player && playerLink(player),
      matchId && h("a", { href: `#/matches/${matchId}` }, "a match"),
      tournamentId && h("a", { href: `#/tournaments/${tournamentId}` }, "a tournament"),
      !(player || matchId || tournamentId) && "a private match",
      kind !== "LAPSE_REPORT" && [", by ", moderator ? playerLink(moderator) : "the operator"],
      " ",
      h("small", moment(at)),
    ),
    reason && h("blockquote", h("bdi", reason)),
  );
