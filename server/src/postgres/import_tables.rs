//! The tables of the archive, as an import copies them.

use tokio_postgres::types::Type;

/// One table of the archive. Games get new ids, so other tables find theirs by its uuid.
pub(super) struct Table {
    pub name: &'static str,
    /// The table whose row ids `read` takes a range of.
    pub paged_by: &'static str,
    pub read: &'static str,
    /// The condition on a row of `source` for it to be copied.
    only_if: &'static str,
    pub columns: &'static [(&'static str, Type)],
}

const BLOB: Type = Type::BYTEA_ARRAY;
const INTEGER: Type = Type::INT8_ARRAY;
const TEXT: Type = Type::TEXT_ARRAY;

/// Running totals can't be added up, so a player who has some in the database keeps those.
const IS_NEW_PLAYER: &str = "NOT EXISTS (SELECT FROM players WHERE identity = source.identity)";

/// A table whose condition looks at another table comes before that one.
pub(super) static TABLES: &[Table] = &[
    Table {
        name: "pending_games",
        paged_by: "pending_games",
        read: "SELECT identity, game, board, played FROM pending_games",
        only_if: "NOT EXISTS (SELECT FROM games WHERE uuid = source.game)",
        columns: &[("identity", BLOB), ("game", BLOB), ("board", TEXT), ("played", TEXT)],
    },
    Table {
        name: "player_boards",
        paged_by: "player_boards",
        read: "SELECT identity, board, last_played, record FROM player_boards",
        only_if: IS_NEW_PLAYER,
        columns: &[("identity", BLOB), ("board", TEXT), ("last_played", INTEGER), ("record", TEXT)],
    },
    Table {
        name: "best_games",
        paged_by: "best_games",
        read: "SELECT game, identity, board FROM best_games",
        only_if: IS_NEW_PLAYER,
        columns: &[("game", BLOB), ("identity", BLOB), ("board", TEXT)],
    },
    Table {
        name: "players",
        paged_by: "players",
        read: "SELECT identity, version, totals FROM players",
        only_if: "true",
        columns: &[("identity", BLOB), ("version", INTEGER), ("totals", TEXT)],
    },
    Table {
        name: "games",
        paged_by: "games",
        read: "SELECT uuid, finished, summary, result, crc, log, match_uuid FROM games",
        only_if: "true",
        columns: &[
            ("uuid", BLOB),
            ("finished", INTEGER),
            ("summary", TEXT),
            ("result", TEXT),
            ("crc", INTEGER),
            ("log", BLOB),
            ("match_uuid", BLOB),
        ],
    },
    Table {
        name: "plays",
        paged_by: "games",
        read: "SELECT uuid, identity, player FROM games JOIN plays ON game = id",
        only_if: "true",
        columns: &[("game", BLOB), ("identity", BLOB), ("player", INTEGER)],
    },
    Table {
        name: "ranked_wins",
        paged_by: "games",
        read: "SELECT uuid, board, owner, time_ms FROM games JOIN ranked_wins ON game = id",
        only_if: "true",
        columns: &[("game", BLOB), ("board", TEXT), ("owner", BLOB), ("time_ms", INTEGER)],
    },
    Table {
        name: "analyses",
        paged_by: "games",
        read: "SELECT uuid, analyses.crc, bytes FROM games JOIN analyses ON game = id",
        only_if: "true",
        columns: &[("game", BLOB), ("crc", INTEGER), ("bytes", BLOB)],
    },
    Table {
        name: "matches",
        paged_by: "matches",
        read: "SELECT uuid, result FROM matches",
        only_if: "true",
        columns: &[("uuid", BLOB), ("result", TEXT)],
    },
    Table {
        name: "move_parts",
        paged_by: "move_parts",
        read: "SELECT game, part, room, crc, bytes FROM move_parts",
        only_if: "true",
        columns: &[
            ("game", BLOB),
            ("part", INTEGER),
            ("room", TEXT),
            ("crc", INTEGER),
            ("bytes", BLOB),
        ],
    },
    Table {
        name: "daily_boards",
        paged_by: "daily_boards",
        read: "SELECT day, preset, board FROM daily_boards",
        only_if: "true",
        columns: &[("day", INTEGER), ("preset", TEXT), ("board", TEXT)],
    },
    // `daily_counts` isn't copied: every result is tallied again.
    Table {
        name: "daily_attempts",
        paged_by: "daily_attempts",
        read: "SELECT identity, preset, day, room, opened_ms, status, name, time_ms, percent,
            ranked_ms, game, CASE WHEN ranked_ms IS NOT NULL THEN 0 END FROM daily_attempts",
        only_if: "true",
        columns: &[
            ("identity", BLOB),
            ("preset", TEXT),
            ("day", INTEGER),
            ("room", TEXT),
            ("opened_ms", INTEGER),
            ("status", TEXT),
            ("name", TEXT),
            ("time_ms", INTEGER),
            ("percent", INTEGER),
            ("ranked_ms", INTEGER),
            ("game", BLOB),
            ("tally", INTEGER),
        ],
    },
    Table {
        name: "identity_codes",
        paged_by: "identity_codes",
        read: "SELECT code_hash, masked_secret, expires, claim FROM identity_codes",
        only_if: "true",
        columns: &[
            ("code_hash", BLOB),
            ("masked_secret", BLOB),
            ("expires", INTEGER),
            ("claim", BLOB),
        ],
    },
    Table {
        name: "tournaments",
        paged_by: "tournaments",
        read: "SELECT uuid, results FROM tournaments",
        only_if: "true",
        columns: &[("uuid", BLOB), ("results", TEXT)],
    },
];

impl Table {
    /// Takes an array for each column.
    pub fn insert(&self) -> String {
        let list = |item: &dyn Fn(usize, &str) -> String| {
            let items: Vec<_> =
                (1..).zip(self.columns).map(|(number, (name, _))| item(number, name)).collect();
            items.join(", ")
        };
        let value = |_, name: &str| match name {
            "game" if self.paged_by == "games" => {
                "(SELECT id FROM games WHERE uuid = source.game)".to_owned()
            }
            _ => name.to_owned(),
        };
        let (names, values) = (list(&|_, name| name.to_owned()), list(&value));
        let arrays = list(&|number, _| format!("${number}"));
        let Self { name: table, only_if, .. } = self;
        format!(
            "INSERT INTO {table} ({names}) SELECT {values} FROM unnest({arrays}) AS source({names})
             WHERE {only_if} ON CONFLICT DO NOTHING"
        )
    }
}
