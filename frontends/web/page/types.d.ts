// What the module says after each request. `src/table.rs` and `src/picture.rs` write it.

interface Reply {
  /** Why the request was refused. */
  error: string | null;
  /** What the reader changed in a game that has just been loaded. */
  caution: string | null;
  /** Lines for the workers, which answer each with a request. */
  searches: string[];
  /** Whether each worker's last search is still wanted. */
  thinking: boolean;
  studying: boolean;
  /** Whether Ferric has a move that it could play now. */
  mayHurry: boolean;
  /** How many games the file or text on offer holds. */
  games: number;
  /** It changes when another game begins. */
  game: number;
  title: string;
  result: string;
  plies: number;
  /** What the request `restore` takes. */
  settings: string;
  pgn: string;
  fen: string;
  view: View;
}

interface View {
  /** From a1 to h8. The tally counts White's pieces that bear on the square, then Black's. */
  squares: { role: string; side: string; mark: string; tally: [number, number] }[];
  cursor: number;
  flipped: boolean;
  attacks: boolean;
  players: { name: string; ferric: boolean; clock: string }[];
  /** 0 if White is to move, else 1. */
  side: number;
  level: number;
  /** Each level's time on a C64. */
  times: string[];
  /** The levels' and then the learners' opponents'. */
  ratings: string[];
  /** Whether the desktop engine is the opponent. */
  desktop: boolean;
  palette: number;
  mayResign: boolean;
  settingUp: boolean;
  analysing: boolean;
  analysis: string | null;
  opening: string | null;
  /** White's chances in each position so far, and how many there will be. */
  review: { shares: number[]; length: number } | null;
  moves: Ply[];
  /** How many of the moves lead to the position on show. */
  played: number;
  result: string | null;
  paused: boolean;
  mayMove: boolean;
  message: string;
  menu: { title: string; promotes: boolean; items: { key: string; label: string }[] } | null;
  /** White's part of the evaluation bar, in percent. */
  share: number;
  score: string;
}

interface Ply {
  number: number;
  black: boolean;
  san: string;
  from: number;
  to: number;
  /** `?!`, `?` or `??` and the better move, if a review has found a mistake. */
  sign: string | null;
  better: string | null;
  /** About how long a C64 would have thought, if Ferric made the move. */
  time: string | null;
  search: string | null;
}

/** A game in the browser's store, with the key that it is under. */
interface Kept extends Pick<Reply, "pgn" | "settings" | "title" | "result" | "plies"> {
  key: string;
  /** In milliseconds since 1970. */
  changed: number;
}

/** `src/exports.rs` */
interface Exports {
  memory: WebAssembly.Memory;
  reserve(length: number): number;
  obey(isSearch: boolean): number;
  reply(): number;
}

/** Gives the game a request, and draws the result. */
type Send = (verb: string, argument?: string | number | Uint8Array) => Reply;
