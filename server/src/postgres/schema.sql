-- Version 1 of the schema. A released version never changes.
--
-- All times are milliseconds. A change to leases and rooms is a single call of a function, so a node
-- that freezes holds no lock. Only a commit that writes to the archive takes more statements, and it has
-- a timeout. Nothing depends on a session's state.

CREATE TABLE cosweep_cluster (
    version bigint NOT NULL,
    -- Nodes prove to each other that they know it.
    secret bytea NOT NULL,
    -- See cluster_time().
    time_ms bigint NOT NULL,
    ticked timestamptz NOT NULL,
    -- With the same columns of `nodes`, these add up to all stored rooms.
    room_count bigint NOT NULL,
    cell_count bigint NOT NULL
);
CREATE UNIQUE INDEX cosweep_cluster_has_one_row ON cosweep_cluster ((true));
INSERT INTO cosweep_cluster
VALUES (1, uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid()), 0, now(), 0, 0);

-- A row is a lease. A node that has lost its row joins again under a new id. An id is the microsecond of
-- joining, since a sequence would give the same one out again after a restore.
CREATE TABLE nodes (
    id bigint PRIMARY KEY DEFAULT 1000000 * extract(epoch FROM clock_timestamp()),
    address text NOT NULL,
    expires_ms bigint NOT NULL,
    last_commit bigint NOT NULL DEFAULT 0,
    uptime_ms bigint NOT NULL DEFAULT 0,
    owned_rooms bigint NOT NULL DEFAULT 0,
    room_count bigint NOT NULL DEFAULT 0,
    cell_count bigint NOT NULL DEFAULT 0
) WITH (fillfactor = 10);

CREATE TABLE rooms (
    code text COLLATE "C" PRIMARY KEY,
    node bigint,
    -- The owner's number for its latest claim, so that a delayed release can't undo a later claim.
    claim bigint NOT NULL DEFAULT 0,
    -- The room's clock shows time_ms when its owner's uptime, or else the cluster's time, is as_of_ms.
    time_ms bigint NOT NULL,
    as_of_ms bigint NOT NULL,
    -- When it last had a member, on its own clock.
    used_ms bigint NOT NULL,
    has_running_match boolean NOT NULL,
    -- What it takes of the quotas, and the address whose quota that is.
    counted_cells bigint NOT NULL,
    payer text
);
CREATE INDEX rooms_by_node ON rooms (node) WHERE node IS NOT NULL;
CREATE INDEX rooms_by_payer ON rooms (payer) INCLUDE (counted_cells);
CREATE INDEX rooms_to_finish ON rooms (code) WHERE has_running_match AND node IS NULL;

-- A room's log is its chunks, and then its entries in its owner's journal.
CREATE TABLE chunks (
    code text COLLATE "C",
    id bigint GENERATED ALWAYS AS IDENTITY,
    bytes bytea NOT NULL,
    PRIMARY KEY (code, id)
);

-- One row for each commit, with an entry for each room in it.
CREATE TABLE journal (
    node bigint,
    number bigint,
    codes text[] COLLATE "C" NOT NULL,
    replaces boolean[] NOT NULL,
    parts bytea[] NOT NULL,
    PRIMARY KEY (node, number)
) WITH (toast_tuple_target = 8160);
-- A row lives for seconds, so compressing it would only cost time.
ALTER TABLE journal ALTER codes SET STORAGE EXTERNAL, ALTER parts SET STORAGE EXTERNAL;

CREATE TABLE scratch_rooms (code text COLLATE "C", node bigint, PRIMARY KEY (code, node));

CREATE TABLE lobby (
    code text COLLATE "C",
    node bigint,
    mode text NOT NULL,
    rank bigint NOT NULL,
    quick_play_rank bigint,
    entry text NOT NULL,
    PRIMARY KEY (code, node)
);
CREATE INDEX lobby_by_rank ON lobby (rank, code);
CREATE INDEX lobby_for_quick_play ON lobby (mode, quick_play_rank, code) WHERE quick_play_rank IS NOT NULL;

CREATE TABLE newest_quick_rooms (mode text PRIMARY KEY, code text NOT NULL, opened_ms bigint NOT NULL);

-- The archive, as it is in SQLite.

CREATE TABLE games (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    uuid bytea NOT NULL UNIQUE,
    finished bigint NOT NULL,
    summary text NOT NULL,
    result text NOT NULL,
    crc bigint NOT NULL,
    log bytea NOT NULL,
    match_uuid bytea
);
CREATE INDEX games_by_age ON games (finished);
CREATE INDEX games_by_match ON games (match_uuid) WHERE match_uuid IS NOT NULL;

CREATE TABLE matches (uuid bytea PRIMARY KEY, result text NOT NULL);

CREATE TABLE plays (
    identity bytea,
    game bigint REFERENCES games ON DELETE CASCADE,
    player bigint,
    PRIMARY KEY (identity, game)
);
CREATE INDEX plays_by_game ON plays (game);

CREATE TABLE ranked_wins (
    game bigint PRIMARY KEY REFERENCES games ON DELETE CASCADE,
    board text NOT NULL,
    owner bytea NOT NULL,
    time_ms bigint NOT NULL
);

CREATE TABLE leaders (
    game bigint PRIMARY KEY REFERENCES games ON DELETE CASCADE,
    board text NOT NULL,
    owner bytea NOT NULL,
    time_ms bigint NOT NULL,
    UNIQUE (board, owner)
);
CREATE INDEX leaders_by_time ON leaders (board, time_ms, game);

CREATE TABLE move_parts (
    game bytea,
    part bigint,
    room text COLLATE "C" NOT NULL,
    crc bigint NOT NULL,
    bytes bytea NOT NULL,
    PRIMARY KEY (game, part)
);
CREATE INDEX move_parts_by_room ON move_parts (room);

CREATE TABLE analyses (
    game bigint PRIMARY KEY REFERENCES games ON DELETE CASCADE,
    crc bigint NOT NULL,
    bytes bytea NOT NULL
);

CREATE TABLE pending_games (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    identity bytea NOT NULL,
    game bytea NOT NULL,
    board text NOT NULL,
    played text
);
CREATE UNIQUE INDEX pending_games_by_game ON pending_games (game, identity) WHERE played IS NOT NULL;
CREATE INDEX pending_games_by_identity ON pending_games (identity, id);

CREATE TABLE players (identity bytea PRIMARY KEY, version bigint NOT NULL, totals text NOT NULL);

CREATE TABLE player_boards (
    identity bytea,
    board text,
    last_played bigint NOT NULL,
    record text NOT NULL,
    PRIMARY KEY (identity, board)
);
CREATE INDEX player_boards_by_age ON player_boards (identity, last_played);

CREATE TABLE best_games (game bytea, identity bytea, board text NOT NULL, PRIMARY KEY (game, identity));

CREATE TABLE daily_boards (day bigint, preset text, board text NOT NULL, PRIMARY KEY (day, preset));

CREATE TABLE daily_attempts (
    identity bytea,
    preset text,
    day bigint,
    room text COLLATE "C" NOT NULL,
    opened_ms bigint NOT NULL,
    status text NOT NULL,
    name text,
    time_ms bigint,
    percent bigint,
    ranked_ms bigint,
    game bytea UNIQUE,
    tally bigint,
    PRIMARY KEY (identity, preset, day)
);
CREATE INDEX daily_attempts_by_time ON daily_attempts (day, preset, ranked_ms, identity);
CREATE INDEX daily_attempts_to_tally ON daily_attempts (tally, day, preset, ranked_ms) WHERE tally IS NOT NULL;

CREATE TABLE daily_counts (
    day bigint,
    preset text,
    width bigint,
    bucket bigint,
    results bigint NOT NULL,
    PRIMARY KEY (day, preset, width, bucket)
);

CREATE TABLE identity_codes (code_hash bytea PRIMARY KEY, masked_secret bytea, expires bigint NOT NULL, claim bytea);

CREATE TABLE tournaments (uuid bytea PRIMARY KEY, results text NOT NULL);

-- The clock for leases and for rooms without an owner. It follows the database's clock, but stands
-- still a second after the latest tick. So nothing expires while the database or every node is away,
-- or because the database's clock jumps.
CREATE FUNCTION cluster_time() RETURNS bigint LANGUAGE plpgsql AS $$
BEGIN
    RETURN (
        SELECT time_ms + least(greatest(1000 * extract(epoch FROM clock_timestamp() - ticked), 0), 1000)
        FROM cosweep_cluster
    );
END $$;

-- Whatever the server's default is, the current transaction is on disk before it is confirmed.
CREATE FUNCTION require_durability() RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF current_setting('synchronous_commit') = 'off' THEN
        PERFORM set_config('synchronous_commit', 'on', true);
    END IF;
END $$;

-- Until the transaction ends, this keeps out every other claim, compaction and retirement of a node, but
-- not its commits. The statements that follow must see what the lock's last holder did.
CREATE FUNCTION lock_node(node_id bigint) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF current_setting('transaction_isolation') <> 'read committed' THEN
        RAISE 'Cosweep needs the isolation level read committed' USING ERRCODE = '22023';
    END IF;
    PERFORM require_durability(), pg_advisory_xact_lock(node_id);
END $$;

-- Renews a node's lease and stores its next commit. Updating the node's row is the fence: it fails
-- once the node has been retired, and for a commit that is sent a second time.
CREATE FUNCTION commit_to_journal(
    node_id bigint, commit_number bigint, lease_ms bigint, uptime bigint, owned bigint,
    entry_codes text[], entry_replaces boolean[], entry_parts bytea[],
    changed_rooms text, added_rooms bigint, added_cells bigint
) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    PERFORM require_durability();
    UPDATE nodes SET last_commit = commit_number, expires_ms = cluster_time() + lease_ms,
        uptime_ms = uptime, owned_rooms = owned,
        room_count = room_count + added_rooms, cell_count = cell_count + added_cells
    WHERE id = node_id AND last_commit = commit_number - 1;
    IF NOT FOUND THEN
        IF EXISTS (SELECT FROM nodes WHERE id = node_id AND last_commit >= commit_number) THEN
            RAISE 'the commit is stored already' USING ERRCODE = 'CS001';
        END IF;
        RAISE 'the node has been retired, or the database has lost its commits' USING ERRCODE = 'CS002';
    END IF;
    IF cardinality(entry_codes) > 0 THEN
        INSERT INTO journal VALUES (node_id, commit_number, entry_codes, entry_replaces, entry_parts);
    END IF;
    IF changed_rooms <> '[]' THEN
        PERFORM change_rooms(node_id, changed_rooms::json);
    END IF;
END $$;

CREATE FUNCTION change_rooms(node_id bigint, changes json) RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    changed record;
BEGIN
    FOR changed IN SELECT * FROM json_to_recordset(changes) AS _(
        code text, is_new boolean, clock_offset bigint, has_running_match boolean,
        counted_cells bigint, payer text
    ) LOOP
        IF changed.is_new THEN
            INSERT INTO rooms VALUES (
                changed.code, node_id, 0, changed.clock_offset, 0, changed.clock_offset,
                changed.has_running_match, changed.counted_cells, changed.payer
            ) ON CONFLICT DO NOTHING;
            IF NOT FOUND THEN
                RAISE 'a new room''s code is taken' USING ERRCODE = 'CS003', DETAIL = changed.code;
            END IF;
        ELSE
            UPDATE rooms SET has_running_match = changed.has_running_match,
                counted_cells = changed.counted_cells, payer = coalesce(changed.payer, payer)
            WHERE code = changed.code;
        END IF;
    END LOOP;
END $$;

-- Moves a node's journal into chunks. The caller has locked the node.
CREATE FUNCTION compact_journal(node_id bigint) RETURNS void LANGUAGE plpgsql
SET work_mem = '64MB' SET enable_nestloop = off SET jit = off AS $$
BEGIN
    WITH commits AS (
        DELETE FROM journal WHERE node = node_id RETURNING *
    ), entries AS (
        SELECT number, unnest(codes) AS code, unnest(replaces) AS replaces, unnest(parts) AS part FROM commits
    ), restarts AS (
        SELECT code, max(number) AS first_number FROM entries WHERE replaces GROUP BY code
    ), replaced AS (
        DELETE FROM chunks WHERE code = ANY (ARRAY(SELECT code FROM restarts))
    )
    INSERT INTO chunks (code, bytes)
    SELECT code, string_agg(part, '' ORDER BY number) FROM entries LEFT JOIN restarts USING (code)
    WHERE number >= coalesce(first_number, 0) GROUP BY code;
END $$;

-- Gives a node those of the rooms that have no other owner. Returns all that exist, with a log only
-- for the node's own. The node must have no entry for any of them in its journal.
CREATE FUNCTION claim_rooms(node_id bigint, claim_number bigint, uptime bigint, wanted text[])
RETURNS TABLE (
    room text, is_owned boolean, clock_offset bigint, used bigint, is_running boolean, cells bigint, log bytea
) LANGUAGE plpgsql AS $$
DECLARE
    now_ms bigint := cluster_time();
BEGIN
    PERFORM lock_node(node_id);
    IF NOT EXISTS (SELECT FROM nodes WHERE id = node_id) THEN
        RAISE 'the node has been retired' USING ERRCODE = 'CS002';
    END IF;
    UPDATE rooms SET claim = greatest(claim, claim_number) WHERE code = ANY (wanted) AND node = node_id;
    -- Skipping the rooms that another node is claiming rules out a deadlock.
    UPDATE rooms SET node = node_id, claim = claim_number,
        time_ms = time_ms + greatest(now_ms - as_of_ms, 0), as_of_ms = uptime
    WHERE code = ANY (ARRAY(
        SELECT code FROM rooms WHERE code = ANY (wanted) AND node IS NULL FOR UPDATE SKIP LOCKED
    ));
    RETURN QUERY SELECT code, node IS NOT DISTINCT FROM node_id, time_ms - as_of_ms, used_ms,
        has_running_match, counted_cells,
        coalesce((
            SELECT string_agg(bytes, '' ORDER BY id) FROM chunks
            WHERE chunks.code = rooms.code AND node = node_id
        ), '')
    FROM rooms WHERE code = ANY (wanted);
END $$;

-- Compacts a node's journal, and then frees some of its rooms.
CREATE FUNCTION release_rooms(node_id bigint, uptime bigint, codes text[], claims bigint[], used bigint[])
RETURNS void LANGUAGE plpgsql AS $$
DECLARE
    now_ms bigint := cluster_time();
BEGIN
    PERFORM lock_node(node_id);
    PERFORM compact_journal(node_id);
    FOR i IN 1..cardinality(codes) LOOP
        UPDATE rooms SET node = NULL, used_ms = used[i],
            time_ms = time_ms + greatest(uptime - as_of_ms, 0), as_of_ms = now_ms
        WHERE code = codes[i] AND node = node_id AND claim = claims[i];
    END LOOP;
END $$;

-- Ends a node's lease and frees all of its rooms. Their clocks go on from its last commit, once they
-- are claimed or `pause_ms` has passed. Returns how many they are, or NULL if the node is gone
-- already, or keeps its lease.
CREATE FUNCTION retire_node(node_id bigint, only_if_expired boolean, pause_ms bigint)
RETURNS bigint LANGUAGE plpgsql AS $$
DECLARE
    retired nodes;
    freed bigint;
    now_ms bigint := cluster_time();
BEGIN
    PERFORM lock_node(node_id);
    -- A node that was cut off in the middle of a commit would keep its row locked for hours.
    PERFORM pg_terminate_backend(pid) FROM pg_stat_activity, nodes
    WHERE id = node_id AND backend_xid = nodes.xmax AND (expires_ms < now_ms OR NOT only_if_expired);
    DELETE FROM nodes WHERE id = node_id AND (expires_ms < now_ms OR NOT only_if_expired)
    RETURNING * INTO retired;
    IF NOT FOUND THEN
        RETURN NULL;
    END IF;
    PERFORM compact_journal(node_id);
    UPDATE rooms SET node = NULL, as_of_ms = now_ms + pause_ms,
        time_ms = time_ms + greatest(retired.uptime_ms - as_of_ms, 0),
        used_ms = time_ms + greatest(retired.uptime_ms - as_of_ms, 0)
    WHERE node = node_id;
    GET DIAGNOSTICS freed = ROW_COUNT;
    DELETE FROM lobby WHERE node NOT IN (SELECT id FROM nodes);
    DELETE FROM scratch_rooms WHERE node NOT IN (SELECT id FROM nodes);
    UPDATE cosweep_cluster
    SET room_count = room_count + retired.room_count, cell_count = cell_count + retired.cell_count;
    RETURN freed;
END $$;

CREATE FUNCTION expire_rooms(lifetime_ms bigint, most bigint) RETURNS SETOF text LANGUAGE plpgsql AS $$
DECLARE
    now_ms bigint := cluster_time();
    codes text[];
    cells bigint;
BEGIN
    WITH expired AS (
        DELETE FROM rooms WHERE code = ANY (ARRAY(
            SELECT code FROM rooms
            WHERE node IS NULL AND time_ms + greatest(now_ms - as_of_ms, 0) - used_ms >= lifetime_ms
            LIMIT most FOR UPDATE SKIP LOCKED
        )) RETURNING code, counted_cells
    )
    SELECT array_agg(code), sum(counted_cells) INTO codes, cells FROM expired;
    IF codes IS NOT NULL THEN
        DELETE FROM chunks WHERE code = ANY (codes);
        UPDATE cosweep_cluster
        SET room_count = room_count - cardinality(codes), cell_count = cell_count - cells;
        RETURN QUERY SELECT unnest(codes);
    END IF;
END $$;

CREATE VIEW totals AS
SELECT (room_count + (SELECT coalesce(sum(room_count), 0) FROM nodes))::bigint AS rooms,
    (cell_count + (SELECT coalesce(sum(cell_count), 0) FROM nodes))::bigint AS cells
FROM cosweep_cluster;
