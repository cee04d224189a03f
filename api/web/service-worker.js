/** Shows push messages, and opens the page where one points. It caches nothing. */

/** @type {any} */
const worker = self;

worker.addEventListener("install", () => worker.skipWaiting());

worker.addEventListener("push", (/** @type {any} */ event) => {
  const { title, body, path, tag } = event.data.json();
  const options = { body, tag, renotify: true, icon: "icon-192.png", data: path };
  event.waitUntil(worker.registration.showNotification(title, options));
});

worker.addEventListener("notificationclick", (/** @type {any} */ event) => {
  event.notification.close();
  event.waitUntil(show(event.notification.data));
});

/** @param {string} path In a tab of the page, or else in a new one. */
async function show(path) {
  const { scope } = worker.registration;
  const windows = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  const page = windows.find((/** @type {{url: string}} */ { url }) => url.split("#")[0] === scope);
  if (!page) return worker.clients.openWindow(`${scope}#/${path}`);
  page.postMessage(path);
  return page.focus();
}
