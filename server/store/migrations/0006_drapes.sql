-- The record of each drape, by a hash of its inputs, so that a repeat needs no simulation. It goes
-- when its mesh goes, and its size is added to that mesh's bytes. A session may also have a body,
-- which is a new item kind.

-- engine: sqlite
CREATE TABLE drapes (
    tenant TEXT NOT NULL,
    inputs TEXT NOT NULL,
    mesh TEXT NOT NULL,
    record BLOB NOT NULL,
    PRIMARY KEY (tenant, inputs),
    FOREIGN KEY (tenant, mesh) REFERENCES meshes ON DELETE CASCADE
);

-- engine: postgresql
CREATE TABLE drapes (
    tenant text COLLATE "C" NOT NULL,
    inputs text COLLATE "C" NOT NULL,
    mesh text COLLATE "C" NOT NULL,
    record bytea NOT NULL,
    PRIMARY KEY (tenant, inputs),
    FOREIGN KEY (tenant, mesh) REFERENCES meshes ON DELETE CASCADE
);

-- engine: all
CREATE INDEX drapes_by_mesh ON drapes (tenant, mesh);
