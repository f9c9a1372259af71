-- Format 1: meshes with their geometry, and sessions with their items and undo history.
--
-- Times are milliseconds since 1970. The columns record, body and head hold rows in the encoding of
-- server/store/encoding/row.h.

-- engine: sqlite

-- The bytes that each tenant's meshes take, for --max-store-bytes.
CREATE TABLE tenants (
    tenant TEXT PRIMARY KEY,
    bytes INTEGER NOT NULL
) WITHOUT ROWID;

-- A mesh's record, and the key of its geometry in chunks.
CREATE TABLE meshes (
    tenant TEXT NOT NULL,
    id TEXT NOT NULL,
    geometry TEXT NOT NULL,
    bytes INTEGER NOT NULL,
    record BLOB NOT NULL,
    PRIMARY KEY (tenant, id)
);

-- A mesh's arrays, in pieces that are small enough for a short transaction each.
CREATE TABLE chunks (
    geometry TEXT NOT NULL,
    number INTEGER NOT NULL,
    body BLOB NOT NULL,
    PRIMARY KEY (geometry, number)
);

-- Geometry that belongs to no mesh, because it is still being written or its mesh was deleted.
-- The sweep removes its chunks after keep_until.
CREATE TABLE loose_geometry (
    geometry TEXT PRIMARY KEY,
    keep_until INTEGER NOT NULL
) WITHOUT ROWID;

-- expires_at has no index, which would add a page to every change only to speed up the sweep.
CREATE TABLE sessions (
    id TEXT PRIMARY KEY,
    tenant TEXT NOT NULL,
    revision INTEGER NOT NULL,
    expires_at INTEGER NOT NULL,
    head BLOB NOT NULL
) WITHOUT ROWID;
CREATE INDEX sessions_by_tenant ON sessions (tenant, id);

-- A session's items, by their kind and name, and its undo steps, which have the kind 100.
CREATE TABLE session_rows (
    session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    kind INTEGER NOT NULL,
    name TEXT NOT NULL,
    body BLOB NOT NULL,
    PRIMARY KEY (session, kind, name)
) WITHOUT ROWID;

-- The meshes that a session uses in a panel or in its undo history. They cannot be deleted.
CREATE TABLE holds (
    tenant TEXT NOT NULL,
    mesh TEXT NOT NULL,
    session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    PRIMARY KEY (tenant, mesh, session),
    FOREIGN KEY (tenant, mesh) REFERENCES meshes
) WITHOUT ROWID;
CREATE INDEX holds_by_session ON holds (session);

-- The meshes that a session's token may read because it uploaded or sewed them.
CREATE TABLE grants (
    tenant TEXT NOT NULL,
    mesh TEXT NOT NULL,
    session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    PRIMARY KEY (tenant, mesh, session),
    FOREIGN KEY (tenant, mesh) REFERENCES meshes ON DELETE CASCADE
) WITHOUT ROWID;
CREATE INDEX grants_by_session ON grants (session);

-- engine: postgresql

-- One row, with the number of the last migration. SQLite keeps it in PRAGMA user_version.
CREATE TABLE store_format (version bigint NOT NULL);
INSERT INTO store_format VALUES (1);

-- The other tables are those above. COLLATE "C" sorts text by its bytes, as SQLite does.

CREATE TABLE tenants (
    tenant text COLLATE "C" NOT NULL PRIMARY KEY,
    bytes bigint NOT NULL
);

CREATE TABLE meshes (
    tenant text COLLATE "C" NOT NULL,
    id text COLLATE "C" NOT NULL,
    geometry text COLLATE "C" NOT NULL,
    bytes bigint NOT NULL,
    record bytea NOT NULL,
    PRIMARY KEY (tenant, id)
);

CREATE TABLE chunks (
    geometry text COLLATE "C" NOT NULL,
    number bigint NOT NULL,
    body bytea NOT NULL,
    PRIMARY KEY (geometry, number)
);
-- Compressing a chunk would cost much time and save little.
ALTER TABLE chunks ALTER body SET STORAGE EXTERNAL;

CREATE TABLE loose_geometry (
    geometry text COLLATE "C" NOT NULL PRIMARY KEY,
    keep_until bigint NOT NULL
);

CREATE TABLE sessions (
    id text COLLATE "C" NOT NULL PRIMARY KEY,
    tenant text COLLATE "C" NOT NULL,
    revision bigint NOT NULL,
    expires_at bigint NOT NULL,
    head bytea NOT NULL
);
CREATE INDEX sessions_by_tenant ON sessions (tenant, id);

CREATE TABLE session_rows (
    session text COLLATE "C" NOT NULL REFERENCES sessions ON DELETE CASCADE,
    kind bigint NOT NULL,
    name text COLLATE "C" NOT NULL,
    body bytea NOT NULL,
    PRIMARY KEY (session, kind, name)
);

CREATE TABLE holds (
    tenant text COLLATE "C" NOT NULL,
    mesh text COLLATE "C" NOT NULL,
    session text COLLATE "C" NOT NULL REFERENCES sessions ON DELETE CASCADE,
    PRIMARY KEY (tenant, mesh, session),
    FOREIGN KEY (tenant, mesh) REFERENCES meshes
);
CREATE INDEX holds_by_session ON holds (session);

CREATE TABLE grants (
    tenant text COLLATE "C" NOT NULL,
    mesh text COLLATE "C" NOT NULL,
    session text COLLATE "C" NOT NULL REFERENCES sessions ON DELETE CASCADE,
    PRIMARY KEY (tenant, mesh, session),
    FOREIGN KEY (tenant, mesh) REFERENCES meshes ON DELETE CASCADE
);
CREATE INDEX grants_by_session ON grants (session);
