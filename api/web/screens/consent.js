/** OAuth's consent screens: for an app that sent the player here, and for a device's code. */

import { askForPlayer } from "../account/signing-in.js";
import { mutate, query } from "../client/http.js";
import { server } from "../client/server.js";
import { me } from "../client/session.js";
import { h } from "../lib/dom.js";
import { redraw } from "../lib/redraw.js";
import { createForm, textField } from "../shell/forms.js";
import { attempt } from "../shell/notices.js";
import { go } from "../shell/router.js";

/** @typedef {{app: string, scope: string}} AppRequest */

const APP = "query($request: String!) { asked: appRequest(request: $request) { app scope } }";
const DEVICE = "query($code: String!) { asked: deviceRequest(userCode: $code) { app scope } }";
const READING = "See your name, your matches with their invitations and chat, and whom you block";
const PLAYING = ["Play, resign and chat in your name", "Be told when it is your turn"];

/** @type {(visit: Visit) => Promise<Shown>} */
export async function appConsentScreen({ search, signal }) {
  const request = search.toString();
  const { asked } = await query(APP, { request }, signal);
  const isOnTheWeb = asked.app.includes("//");
  return consent(asked, {
    who: isOnTheWeb ? name(asked.app) : ["The app that opens ", name(asked.app), " links"],
    caution: "Allow it only if you came here from that app, and trust it.",
    async decide(approve) {
      const { redirectUrl } = await mutate("authorizeApp", { request, approve }, "redirectUrl");
      location.replace(redirectUrl);
    },
  });
}

/** @type {(visit: Visit) => Promise<Shown>} */
export async function deviceConsentScreen({ search, signal }) {
  const code = search.get("user_code");
  if (!code) return codeEntry();
  const { asked } = await query(DEVICE, { code }, signal);
  return consent(asked, {
    who: ["A device that calls itself ", name(asked.app.replace("device: ", ""))],
    caution: [
      "Allow it only if a device of your own shows ",
      h("b", code.toUpperCase()),
      ". If someone sent you this code or link, they would be let in.",
    ],
    decide: (approve) => mutate("authorizeDevice", { userCode: code, approve }),
  });
}

function codeEntry() {
  const form = createForm(async ({ code }) => {
    await query(DEVICE, { code });
    go(`device?${new URLSearchParams({ user_code: code })}`);
  });
  const field = {
    name: "code",
    required: true,
    autocomplete: "off",
    autocapitalize: "characters",
    spellcheck: "false",
  };
  return sheet(() => [
    "Connect a device",
    h("p", "It would use your account at ", name(server.name), "."),
    form("Next", textField("The code that it shows", field)),
  ]);
}

/**
 * @param {AppRequest} asked
 * @param {{who: Child, caution: Child, decide: (approve: boolean) => Promise<unknown>}} details
 */
function consent({ scope }, { who, caution, decide }) {
  /** @type {boolean | null} */
  let answer = null;
  const button = (/** @type {boolean} */ approve, /** @type {string} */ words) => {
    const onclick = attempt(async () => {
      await decide(approve);
      answer = approve;
      redraw();
    });
    return h("button.button", { key: words, onclick, class: { primary: approve } }, words);
  };
  const question = () => {
    const player = me();
    return [
      "Allow this app?",
      h("p", "It would use your account at ", name(server.name), "."),
      h("p.asker", who, " asks to:"),
      h(
        "ul.bullets",
        [READING, ...(scope === "PLAY" ? PLAYING : [])].map((right) => h("li", right)),
      ),
      h(
        "p.aside",
        "It cannot change or delete your account. You can end its access at any time, under “Apps and tokens”.",
      ),
      h("p", caution),
      player && h("p", "You are logged in as ", h("b", h("bdi", player.name)), "."),
      h(
        "div.buttons",
        player
          ? button(true, "Allow")
          : h(
              "button.button.primary",
              { onclick: () => askForPlayer("register") },
              "Sign up or log in",
            ),
        button(false, "Refuse"),
      ),
    ];
  };
  return sheet(() =>
    answer === null
      ? question()
      : [
          answer ? "Allowed" : "Refused",
          h("p", { role: "status" }, "You can go back to the app now."),
        ],
  );
}

/** @param {string} text */
const name = (text) => h("strong", h("bdi", text));

/** @type {(parts: () => Child[]) => Shown} The first of the parts is the heading. */
const sheet = (parts) => ({
  title: () => String(parts()[0]),
  view() {
    const [heading, ...rest] = parts();
    return h("div.page.consent", h("section.panel.sheet", h("h1", heading), rest));
  },
});
