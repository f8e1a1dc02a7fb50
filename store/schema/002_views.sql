-- The text of the prompt that an event holds, as `Prompt.text` gives it.
CREATE VIEW event_prompts AS
SELECT session, seq, trim(
    CASE v
    -- A process of the first release may still be writing to a database that has been migrated.
    WHEN 1 THEN json_extract(data, '$.prompt.system') || char(10, 10) || json_extract(data, '$.prompt.user')
    ELSE (
        SELECT group_concat(coalesce((
            SELECT group_concat(
                coalesce((SELECT text FROM contents WHERE hash = json_extract(part.value, '$.before."$text"')),
                    json_extract(part.value, '$.before'), '')
                || coalesce((SELECT text FROM contents WHERE hash = json_extract(part.value, '$.text."$text"')),
                    json_extract(part.value, '$.text'), '')
                || coalesce((SELECT text FROM contents WHERE hash = json_extract(part.value, '$.after."$text"')),
                    json_extract(part.value, '$.after'), ''),
                '')
            FROM json_each(message.value, '$.parts') item, json_each(coalesce(
                (SELECT text FROM contents WHERE hash = json_extract(item.value, '$."$parts"')),
                '[' || item.value || ']'
            )) part
        ), ''), char(10, 10))
        FROM json_each(data, '$.prompt.messages') message
    ) END,
    -- The characters that Python's str.strip removes.
    char(9, 10, 11, 12, 13, 28, 29, 30, 31, 32, 133, 160, 5760, 8192, 8193, 8194, 8195, 8196, 8197, 8198, 8199,
        8200, 8201, 8202, 8232, 8233, 8239, 8287, 12288)
) AS prompt
FROM events;

-- The parts of the reply that an event holds, in order.
CREATE VIEW event_reply_parts AS
SELECT session, seq, json_extract(part.value, '$.kind') AS kind,
    coalesce((SELECT text FROM contents WHERE hash = json_extract(part.value, '$.text."$text"')),
        json_extract(part.value, '$.text'), '') || coalesce(json_extract(part.value, '$.text.tail'), '') AS text
FROM events, json_each(data, '$.reply.parts') part;

DROP VIEW turns;
CREATE VIEW turns AS
SELECT t.*,
    (SELECT prompt FROM event_prompts e WHERE e.session = t.session AND e.seq = t.seq) AS prompt,
    coalesce((SELECT text FROM passage_texts p WHERE p.session = t.session AND p.kind = 'turn' AND p.id = t.id), '')
        AS text
FROM turn_rows t;

DROP VIEW calls;
CREATE VIEW calls AS
SELECT c.session, c.id, c.seq, turn, seat, purpose, model, served, ending, fault, input_tokens, output_tokens,
    cost_usd, seconds, first_text_seconds,
    (SELECT prompt FROM event_prompts e WHERE e.session = c.session AND e.seq = c.prompt_seq) AS prompt,
    CASE WHEN r.v = 1 THEN json_extract(r.data, '$.reply.text') WHEN r.v > 1 THEN (
        SELECT coalesce(group_concat(text, ''), '') FROM event_reply_parts p
        WHERE p.session = r.session AND p.seq = r.seq AND p.kind = 'text'
    ) END AS reply,
    CASE WHEN r.v = 1 THEN json_extract(r.data, '$.reply.reasoning') WHEN r.v > 1 THEN (
        SELECT coalesce(group_concat(text, ''), '') FROM event_reply_parts p
        WHERE p.session = r.session AND p.seq = r.seq AND p.kind = 'reasoning'
    ) END AS reasoning
FROM call_rows c
LEFT JOIN events r ON (r.session, r.seq) = (c.session, c.reply_seq);
