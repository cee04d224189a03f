// What both load generators share: options, the measured window, and the result.
// The harness passes the options as JSON. It reads the server's CPU time at the line "measuring"
// and again at the result, which is one line of JSON.
const { setTimeout: sleep } = require('node:timers/promises');

const options = JSON.parse(process.argv[2]);
const latencies = [];
let moves = 0;
let measuring = false;

/** The opponent saw a move this long after it was sent. */
function seen(milliseconds) {
  if (measuring) latencies.push(milliseconds);
}

/** Both players have seen a move. */
function count() {
  if (measuring) moves++;
}

async function measure(extras = () => ({})) {
  await sleep(options.warmup * 1e3);
  console.log('measuring');
  const [start, cpuBefore] = [performance.now(), process.cpuUsage()];
  measuring = true;
  await sleep(options.seconds * 1e3);
  // On a busy machine, a short window can pass before the first move is done.
  for (let tenths = 0; !moves && tenths < 300; tenths++) await sleep(100);
  const seconds = (performance.now() - start) / 1e3;
  const { user, system } = process.cpuUsage(cpuBefore);
  latencies.sort((a, b) => a - b);
  const quantile = (q) => latencies[Math.floor(latencies.length * q)];
  const generatorLoad = (user + system) / 1e6 / seconds;
  const result = { moves, seconds, p50: quantile(0.5), p99: quantile(0.99), generatorLoad };
  process.stdout.write(`${JSON.stringify({ ...result, ...extras() })}\n`, () => process.exit(0));
}

module.exports = { options, seen, count, measure, isMeasuring: () => measuring };
