// A dice game of ciúb's size (60 dice, 30 cards) on a stock boardgame.io server.
const { INVALID_MOVE } = require('boardgame.io/core');
const { Server, FlatFile } = require('boardgame.io/server');

const { storage, location, port, movesPerMatch } = JSON.parse(process.argv[2]);
const COLOURS = ['white', 'yellow', 'orange', 'pink', 'green', 'purple', 'blue'];
const HAND = 5;

const game = {
  name: 'dice',
  disableUndo: true, // faster than its default
  setup: ({ random }) => ({
    played: 0,
    dice: Array.from({ length: 60 }, (_, id) => ({
      id,
      colour: COLOURS[id % COLOURS.length],
      face: 1,
      zone: id < 2 * HAND ? `hand${id % 2}` : 'supply',
    })),
    cards: random.Shuffle(
      Array.from({ length: 30 }, (_, id) => ({
        id,
        points: 1 + (id % 8),
        needs: [1 + (id % 6), 1 + (id % 5), 1 + (id % 4)],
        zone: id < 10 ? 'display' : 'deck',
      })),
    ),
  }),
  moves: {
    roll: ({ G, playerID, random }) => {
      for (const die of G.dice) if (die.zone === `hand${playerID}`) die.face = random.D6();
      G.played++;
    },
    keep: ({ G, playerID }, id) => {
      if (G.dice[id]?.zone !== `hand${playerID}`) return INVALID_MOVE;
      G.dice[id].zone = `kept${playerID}`;
      G.played++;
    },
  },
  turn: {
    maxMoves: 6, // roll and keep, three times
    onEnd: ({ G, ctx }) => {
      for (const die of G.dice) {
        if (die.zone === `kept${ctx.currentPlayer}`) die.zone = `hand${ctx.currentPlayer}`;
      }
    },
  },
  endIf: ({ G }) => (G.played >= movesPerMatch ? { draw: true } : undefined),
};

function openStorage() {
  if (storage === 'files') return new FlatFile({ dir: location });
  if (storage === 'postgres') {
    const { PostgresStore } = require('bgio-postgres');
    return new PostgresStore(location, { logging: false });
  }
  return undefined; // in memory
}

// `port` goes straight to net.Server.listen, so an object binds to loopback only.
Server({ games: [game], db: openStorage(), origins: [] }).run({ port: { port, host: '127.0.0.1' } });
