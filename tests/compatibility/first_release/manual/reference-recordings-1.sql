-- Confident claims that fell.
SELECT session, id, text, fate FROM claims WHERE confidence = 'high' AND fate IN ('refuted', 'withdrawn', 'narrowed');
