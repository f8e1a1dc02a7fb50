CREATE TABLE position_rows (
    session TEXT, id TEXT, text TEXT, merged_into TEXT, merged_by TEXT, PRIMARY KEY (session, id)
);
CREATE VIEW positions AS SELECT * FROM position_rows;

-- One row for each turn in which a seat took a position. `id` is the turn's.
CREATE TABLE holding_rows (
    session TEXT, id TEXT, seq INTEGER, seat TEXT, exchange INTEGER, position TEXT, previous TEXT, words TEXT,
    opening INTEGER, confidence TEXT, moved_by TEXT, grounds TEXT, PRIMARY KEY (session, id)
);
CREATE VIEW openings AS
SELECT session, seat, id AS turn, position, words, confidence FROM holding_rows WHERE opening;

CREATE VIEW moves AS
SELECT session, seq, seat, previous AS "from", position AS "to", exchange, grounds, id AS turn, moved_by
FROM holding_rows WHERE previous != position ORDER BY session, seq;

DROP VIEW health;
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
    json_extract(data, '$.reading.formula') AS formula,
    json_extract(data, '$.reading.split') AS split
FROM events WHERE kind = 'health_measured';
