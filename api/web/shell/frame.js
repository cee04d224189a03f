/** What surrounds every screen. */

import { showAccount } from "../account/own-account.js";
import { askForPlayer } from "../account/signing-in.js";
import { icon } from "../art/icons.js";
import { server } from "../client/server.js";
import { me } from "../client/session.js";
import { h } from "../lib/dom.js";
import { restartGuide } from "../match/guide.js";
import { notificationSetting } from "../mine/notifications.js";
import { alerts } from "./alerts.js";
import { dialog, openDialog } from "./dialog.js";
import { checkbox, segments } from "./forms.js";
import { showHelp } from "./help.js";
import { notices } from "./notices.js";
import { iconButton } from "./parts.js";
import { prefer, preferences } from "./preferences.js";

const PLACES = [
  ["", "Play"],
  ["tournaments", "Tournaments"],
  ["rankings", "Rankings"],
  ["cards", "Cards"],
];

/** @param {import("./router.js").Router} router */
export function frame({ screen, path, visits }) {
  const arrive = (/** @type {HTMLElement} */ main) => {
    if (visits === 1) return;
    scrollTo(0, 0);
    main.focus({ preventScroll: true });
  };
  const news = notices(alerts(screen));
  return [
    h(
      "header.masthead",
      h(
        "a.brand",
        { href: "#/", title: server.name },
        h("img", { src: "web/icon.svg", alt: "" }),
        h("span", server.name),
      ),
      h(
        "nav",
        { "aria-label": "Main" },
        PLACES.map(([place, name]) =>
          h("a", { href: `#/${place}`, "aria-current": place === path ? "page" : null }, name),
        ),
        h("button", { onclick: showHelp }, "Rules"),
      ),
      iconButton("settings", "Settings", showSettings, { class: { quiet: true } }),
      accountButton(),
    ),
    h(
      "aside.announcement",
      { "aria-label": "Announcement", "aria-live": "polite" },
      server.announcement && h("p", h("bdi", server.announcement)),
    ),
    h("main", { key: visits, tabindex: -1, mounted: arrive }, screen.view()),
    h(
      "footer.colophon",
      server.name !== "ciúb" && [h("b", h("bdi", server.name)), ". "],
      "An unofficial server for ciúb, a game by Tom Lehmann. Neither he nor its publisher, Amigo, has any part in it.",
    ),
    dialog(news) ?? news,
  ];
}

function accountButton() {
  const player = me();
  return player
    ? h(
        "button.button.quiet.account",
        { onclick: showAccount, "aria-label": `Account: ${player.name}` },
        icon("person"),
        h("bdi", player.name),
      )
    : h(
        "button.button.account",
        { onclick: () => askForPlayer("logIn"), "aria-label": "Log in" },
        icon("person"),
        h("span", "Log in"),
      );
}

const showSettings = () =>
  openDialog("Settings", () =>
    h(
      "div.form",
      segments(
        "Theme",
        "theme",
        [
          ["", "System"],
          ["light", "Light"],
          ["dark", "Dark"],
        ],
        preferences.theme,
        (theme) => prefer({ theme }),
      ),
      segments(
        "Pace of other players’ moves",
        "pace",
        [
          [1.6, "Slow"],
          [1, "Normal"],
          [0.45, "Fast"],
          [0, "Instant"],
        ],
        preferences.pace,
        (pace) => prefer({ pace: Number(pace) }),
      ),
      segments(
        "Odds on cards, in unrated matches",
        "odds",
        [
          ["true", "Show"],
          ["false", "Hide"],
        ],
        String(preferences.odds),
        (odds) => prefer({ odds: odds === "true" }),
      ),
      checkbox("Guide me through my first turns", "guide", preferences.tip, (isOn) =>
        isOn ? restartGuide() : prefer({ tip: false }),
      ),
      notificationSetting(),
    ),
  );
