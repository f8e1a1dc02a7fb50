CREATE TABLE tool_call_rows (
    session TEXT, id TEXT, seq INTEGER, turn TEXT, seat TEXT, tool TEXT, arguments TEXT, output TEXT,
    status TEXT, seconds REAL, PRIMARY KEY (session, id)
);
CREATE VIEW tool_calls AS SELECT * FROM tool_call_rows;
