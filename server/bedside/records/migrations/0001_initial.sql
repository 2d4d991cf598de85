CREATE TABLE handovers (
    number INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    created TEXT NOT NULL,
    author TEXT NOT NULL,
    client_key TEXT,
    ward TEXT NOT NULL,
    bed TEXT,
    patient TEXT,
    language TEXT NOT NULL,
    sample_rate INTEGER NOT NULL,
    audio_key BLOB NOT NULL,
    status TEXT NOT NULL DEFAULT 'recording',
    -- At least this many are in the recording, which may run ahead of it.
    samples INTEGER NOT NULL DEFAULT 0,
    -- 0 while there may be stored audio that has not been transcribed.
    settled INTEGER NOT NULL DEFAULT 0,
    packed INTEGER NOT NULL DEFAULT 0,
    recogniser TEXT NOT NULL DEFAULT '{}',
    reference TEXT,
    UNIQUE (author, client_key)
);
CREATE INDEX handovers_by_ward ON handovers (ward, number);
CREATE INDEX handovers_by_age ON handovers (created);
CREATE INDEX handovers_unsettled ON handovers (number) WHERE NOT settled;
CREATE INDEX handovers_unpacked ON handovers (number) WHERE NOT packed;

-- One row for each revision. Only its concepts are ever changed.
CREATE TABLE segments (
    handover TEXT NOT NULL REFERENCES handovers (id) ON DELETE CASCADE,
    position INTEGER NOT NULL,
    revision INTEGER NOT NULL,
    created TEXT NOT NULL,
    -- Null for the recogniser.
    author TEXT,
    start_seconds REAL NOT NULL,
    end_seconds REAL NOT NULL,
    raw TEXT NOT NULL,
    text TEXT NOT NULL,
    words TEXT NOT NULL,
    edits TEXT NOT NULL,
    checks TEXT NOT NULL,
    concepts TEXT NOT NULL,
    cut_short INTEGER NOT NULL,
    PRIMARY KEY (handover, position, revision)
);

CREATE TABLE forms (
    handover TEXT PRIMARY KEY REFERENCES handovers (id) ON DELETE CASCADE,
    choices TEXT NOT NULL,
    confirmed TEXT NOT NULL,
    state TEXT NOT NULL,
    -- Of the segment texts that the state was read from.
    text_digest TEXT NOT NULL
);

CREATE TABLE users (
    name TEXT PRIMARY KEY COLLATE NOCASE,
    role TEXT NOT NULL,
    wards TEXT NOT NULL,
    disabled INTEGER NOT NULL DEFAULT 0,
    password_hash TEXT,
    -- Who this is at the hospital's provider: its issuer, a space, and the subject.
    identity TEXT UNIQUE
);

CREATE TABLE sessions (
    id TEXT PRIMARY KEY,
    digest TEXT NOT NULL UNIQUE,
    user TEXT NOT NULL COLLATE NOCASE REFERENCES users (name),
    signed_in TEXT NOT NULL,
    last_active TEXT NOT NULL,
    locked INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE tokens (
    id TEXT PRIMARY KEY,
    digest TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    scopes TEXT NOT NULL,
    wards TEXT NOT NULL,
    created TEXT NOT NULL,
    expires TEXT
);

CREATE TABLE emergency_access (
    user TEXT NOT NULL COLLATE NOCASE REFERENCES users (name),
    ward TEXT NOT NULL,
    until TEXT NOT NULL,
    PRIMARY KEY (user, ward)
);

CREATE TABLE audit (
    number INTEGER PRIMARY KEY,
    at TEXT NOT NULL,
    actor TEXT NOT NULL,
    action TEXT NOT NULL,
    handover TEXT,
    detail TEXT
);
CREATE INDEX audit_by_handover ON audit (handover);
CREATE TRIGGER audit_keeps_its_lines BEFORE DELETE ON audit
BEGIN SELECT RAISE(ABORT, 'The audit trail is append-only'); END;
CREATE TRIGGER audit_keeps_its_words BEFORE UPDATE ON audit
BEGIN SELECT RAISE(ABORT, 'The audit trail is append-only'); END;

CREATE TABLE erased (
    handover TEXT PRIMARY KEY,
    -- Of the author and client key, so that a tablet's unsent audio cannot bring it back.
    key_digest TEXT UNIQUE,
    -- 0 until the database has been rewritten without it.
    scrubbed INTEGER NOT NULL DEFAULT 0
);
