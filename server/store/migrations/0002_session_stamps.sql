-- Each change gives its session a new random stamp, by which a daemon tells whether its cached copy
-- is current. The revision cannot tell that, because it repeats after a failover or a restore.

ALTER TABLE sessions ADD COLUMN stamp BIGINT NOT NULL DEFAULT 0;

-- engine: sqlite
UPDATE sessions SET stamp = random();

-- engine: postgresql
UPDATE sessions SET stamp = (random() * 2 ^ 62)::bigint;
