-- The views are the public surface. The tables named *_rows hold the folded state that they read.

CREATE TABLE session_rows (
    session TEXT PRIMARY KEY, protocol TEXT, status TEXT, status_reason TEXT, seed INTEGER, study TEXT,
    parent TEXT, forked_at INTEGER, imported_from TEXT, scripted INTEGER, started_at REAL, written_at REAL,
    driven_at REAL, seconds REAL, exchanges INTEGER, calls INTEGER, cost_usd REAL, cost_label TEXT, cch REAL, band TEXT, result TEXT
);
CREATE VIEW sessions AS
SELECT s.session AS id, protocol, p.text AS question,
    -- SQL cannot see who holds a session's lock, so its driver renews `driven_at` every ten seconds.
    CASE WHEN status = 'running' AND coalesce(driven_at, 0) < strftime('%s', 'now') - 30 THEN 'interrupted'
        ELSE status END AS status,
    status_reason,
    strftime('%Y-%m-%dT%H:%M:%SZ', started_at, 'unixepoch') AS started, seconds, seed, exchanges, calls,
    -- A total with an unknown part is unknown.
    (SELECT CASE count(input_tokens) WHEN count(*) THEN coalesce(sum(input_tokens), 0) END
        FROM turn_rows t WHERE t.session = s.session) AS input_tokens,
    (SELECT CASE count(output_tokens) WHEN count(*) THEN coalesce(sum(output_tokens), 0) END
        FROM turn_rows t WHERE t.session = s.session) AS output_tokens,
    cost_usd, cch, band, scripted, study, parent, forked_at, imported_from, result
FROM session_rows s LEFT JOIN passages p ON (p.session, p.kind, p.id) = (s.session, 'session', '');

CREATE TABLE seat_rows (
    session TEXT, id TEXT, model TEXT, label TEXT, lab TEXT, tier TEXT, role TEXT, sits_out TEXT, calls INTEGER,
    cost_usd REAL, PRIMARY KEY (session, id)
);
CREATE VIEW seats AS
SELECT session, id AS letter, model, lab, tier, role, sits_out, calls,
    (SELECT CASE count(input_tokens) WHEN count(*) THEN coalesce(sum(input_tokens), 0) END
        FROM turn_rows t WHERE (t.session, t.seat) = (s.session, s.id)) AS input_tokens,
    (SELECT CASE count(output_tokens) WHEN count(*) THEN coalesce(sum(output_tokens), 0) END
        FROM turn_rows t WHERE (t.session, t.seat) = (s.session, s.id)) AS output_tokens,
    cost_usd
FROM seat_rows s;

CREATE TABLE turn_rows (
    session TEXT, id TEXT, seq INTEGER, seat TEXT, model TEXT, role TEXT, phase TEXT, round INTEGER,
    exchange INTEGER, origin TEXT, outcome TEXT, reason TEXT, record TEXT, input_tokens INTEGER,
    output_tokens INTEGER, cost_usd REAL, PRIMARY KEY (session, id)
);
CREATE VIEW turns AS
SELECT t.*,
    trim(json_extract(e.data, '$.prompt.system') || char(10, 10) || json_extract(e.data, '$.prompt.user'),
        char(9, 10, 32)) AS prompt,
    coalesce(p.text, '') AS text
FROM turn_rows t
LEFT JOIN events e ON (e.session, e.seq) = (t.session, t.seq)
LEFT JOIN passages p ON (p.session, p.kind, p.id) = (t.session, 'turn', t.id);

CREATE TABLE call_rows (
    session TEXT, id TEXT, seq INTEGER, turn TEXT, seat TEXT, purpose TEXT, model TEXT, served TEXT, ending TEXT,
    fault TEXT, input_tokens INTEGER, output_tokens INTEGER, cost_usd REAL, seconds REAL, first_text_seconds REAL,
    prompt_seq INTEGER, reply_seq INTEGER, PRIMARY KEY (session, id)
);
CREATE VIEW calls AS
SELECT c.session, id, c.seq, turn, seat, purpose, model, served, ending, fault, input_tokens, output_tokens,
    cost_usd, seconds, first_text_seconds,
    trim(json_extract(p.data, '$.prompt.system') || char(10, 10) || json_extract(p.data, '$.prompt.user'),
        char(9, 10, 32)) AS prompt,
    json_extract(r.data, '$.reply.text') AS reply,
    json_extract(r.data, '$.reply.reasoning') AS reasoning
FROM call_rows c
LEFT JOIN events p ON (p.session, p.seq) = (c.session, c.prompt_seq)
LEFT JOIN events r ON (r.session, r.seq) = (c.session, c.reply_seq);

CREATE TABLE claim_rows (
    session TEXT, id TEXT, seq INTEGER, seat TEXT, turn TEXT, exchange INTEGER, text TEXT, wording TEXT,
    confidence, stakes TEXT, origin TEXT, verified INTEGER, fate TEXT, place TEXT, PRIMARY KEY (session, id)
);
CREATE VIEW claims AS SELECT * FROM claim_rows;

CREATE TABLE challenge_rows (
    session TEXT, id TEXT, seq INTEGER, seat TEXT, role TEXT, turn TEXT, exchange INTEGER, target TEXT,
    problem TEXT, evidence TEXT, origin TEXT, substantive INTEGER, reason TEXT, ruled_by TEXT, status TEXT,
    answer TEXT, PRIMARY KEY (session, id)
);
CREATE VIEW challenges AS SELECT * FROM challenge_rows;

CREATE TABLE check_rows (
    session TEXT, id TEXT, seq INTEGER, seat TEXT, turn TEXT, claim TEXT, kind TEXT, body TEXT, outcome TEXT,
    decisive INTEGER, detail TEXT, PRIMARY KEY (session, id)
);
CREATE VIEW checks AS SELECT * FROM check_rows;

CREATE TABLE question_rows (
    session TEXT, id TEXT, seq INTEGER, asker TEXT, addressee TEXT, text TEXT, status TEXT,
    PRIMARY KEY (session, id)
);
CREATE VIEW questions AS SELECT * FROM question_rows;

CREATE TABLE escalation_rows (
    session TEXT, id TEXT, seq INTEGER, "trigger" TEXT, exchange INTEGER, hard INTEGER, title TEXT, decision TEXT,
    decided_by TEXT, note TEXT, seconds REAL, PRIMARY KEY (session, id)
);
CREATE VIEW escalations AS SELECT * FROM escalation_rows;

CREATE TABLE correction_rows (
    session TEXT, id TEXT, claim TEXT, change TEXT, direction TEXT, caught_by TEXT, method TEXT,
    stood_for INTEGER, exchange INTEGER, PRIMARY KEY (session, id)
);
CREATE VIEW corrections AS SELECT * FROM correction_rows;

CREATE VIEW health AS
SELECT session, seq,
    json_extract(data, '$.reading.exchange') AS exchange,
    json_extract(data, '$.reading.cch') AS cch,
    json_extract(data, '$.reading.cch_raw') AS cch_raw,
    json_extract(data, '$.reading.afr') AS afr,
    json_extract(data, '$.reading.cf') AS cf,
    json_extract(data, '$.reading.evr') AS evr,
    json_extract(data, '$.reading.fdi') AS fdi,
    json_extract(data, '$.reading.band') AS band,
    json_extract(data, '$.reading.since_challenge') AS since_challenge,
    json_extract(data, '$.reading.warming_up') AS warming_up,
    json_extract(data, '$.reading.formula') AS formula
FROM events WHERE kind = 'health_measured';
