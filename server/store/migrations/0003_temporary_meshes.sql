-- Meshes that are not kept are deleted once no session needs them.

-- Meshes that were stored before this are kept, and count as created now.
ALTER TABLE meshes ADD COLUMN kept BIGINT NOT NULL DEFAULT 1;
ALTER TABLE meshes ADD COLUMN created_at BIGINT NOT NULL DEFAULT 0;
CREATE INDEX temporary_meshes ON meshes (tenant, id) WHERE kept = 0;

-- The number of the session's result that the mesh belongs to, counted from 1. It is 0 for an
-- upload, and once the result is no longer among the session's latest.
ALTER TABLE grants ADD COLUMN result BIGINT NOT NULL DEFAULT 0;
DROP INDEX grants_by_session;
CREATE INDEX grants_by_session ON grants (session, result);

-- engine: sqlite
UPDATE meshes SET created_at = CAST(strftime('%s', 'now') AS INTEGER) * 1000;

-- engine: postgresql
UPDATE meshes SET created_at = floor(extract(epoch FROM now())) * 1000;
