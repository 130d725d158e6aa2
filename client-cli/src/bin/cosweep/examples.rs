//! What follows the options in `--help`.

pub const ALL: &str = "\
Examples:
  cosweep                              the start screen
  cosweep play                         a game of your own
  cosweep play --host --preset expert  a game that friends on your network can join
  cosweep join LINK                    a friend's game
  cosweep play --mode race --bot hard  a race against a bot
  cosweep daily                        today's board
  cosweep stats                        your games on this computer
  cosweep replay sample.in             a judge's input, turned into its answer

Exit status: 0 success, 1 wrong answer, 2 bad usage or input, 3 server unreachable or lost.";

pub const PLAY: &str = "\
By default co-op is beginner with an opening, a race is intermediate and no-guess, and a duel is
16x16 with 51 mines and a safe start.

Examples:
  cosweep play --preset expert --lives 3
  cosweep play --start no-guess
  cosweep play --mode duel --bot medium
  cosweep play --quick --server mines.example.com:7878
  cosweep play --continue
  cosweep play --seed 7 --preset intermediate
  cosweep play --challenge game.json
  cosweep play --host --teams 2
  cosweep play --host --mode duel --rounds 5 --watch --wall
  cosweep play --host --size 30x50 --mines 300
  cosweep play --server https://mines.example.com --name ada
  printf 'r 5 5\\nf 1 1\\n' | cosweep play";

pub const JOIN: &str = "\
Examples:
  cosweep join http://192.168.1.20:7878/r/K7QF2M9X
  cosweep join K7QF2M9X --server mines.example.com:7878 --name grace
  cosweep join K7QF2M9X --watch
  cosweep join https://mines.example.com/c/UUID";

pub const DAILY: &str = "\
There is one no-guess board a day (UTC) for each preset, and you have one attempt at it.

Examples:
  cosweep daily
  cosweep daily --preset expert --server https://mines.example.com
  cosweep daily --top --server https://mines.example.com";

pub const STATS: &str = "\
Examples:
  cosweep stats
  cosweep stats --server https://mines.example.com --json";

pub const IDENTITY: &str = "\
Your games on a server belong to an identity. A code gives it to another terminal or a browser.

Examples:
  cosweep identity --server https://mines.example.com          show a code
  cosweep identity CODE --server https://mines.example.com     take the identity that CODE stands for
  cosweep identity --back --server https://mines.example.com   return to the one before";

pub const TABLE: &str = "\
Examples:
  cosweep table https://mines.example.com/t/UUID
  cosweep table UUID --csv > results.csv";

pub const REPLAY: &str = "\
Examples:
  cosweep replay sample.in                       print the answer
  cosweep replay sample.in --expect sample.ans   give a verdict
  cosweep replay cases/                          a verdict for each .in, by its .ans or .out
  cosweep replay --size 9x9 --server localhost:7878 < small.in";

pub const GENERATE: &str = "\
The default board is expert, with an opening.

Examples:
  cosweep generate --preset expert --start no-guess --count 100 --seed 7 > boards.in
  cosweep generate --size 9x9 --mines 10 --count 1 | cosweep replay --size 9x9";

pub const ANALYZE: &str = "\
Examples:
  cosweep generate --preset expert --count 1 | cosweep replay | cosweep analyze --mines 99
  cosweep analyze position.txt --mines 40 --json";

pub const BOT: &str = "\
The default board is expert, with an opening.

Examples:
  cosweep bot --preset expert --start safe --games 1000
  cosweep bot --join http://192.168.1.20:7878/r/K7QF2M9X --strength hard";

pub const PLAYBACK: &str = "\
Examples:
  cosweep playback http://127.0.0.1:7878/g/UUID
  cosweep playback http://127.0.0.1:7878/g/UUID --json > game.json
  cosweep playback http://127.0.0.1:7878/m/UUID     a whole race, side by side
  cosweep playback UUID                             a game from `history --local`
  cosweep playback game.json --judge > board.in";
