-- A study's plan, as JSON, written before its first call. It holds the keys, which no run's log does.
CREATE TABLE study_plans (id TEXT PRIMARY KEY, created_at REAL NOT NULL, plan TEXT NOT NULL);

-- How each finished run was graded, as JSON. It can be made again from the plan and the run's log.
CREATE TABLE study_grades (
    session TEXT PRIMARY KEY, study TEXT NOT NULL, grader INTEGER NOT NULL, outcome TEXT NOT NULL
);
CREATE INDEX grades_of_study ON study_grades (study);
CREATE VIEW study_runs AS
SELECT study, session, json_extract(outcome, '$.task') AS task, json_extract(outcome, '$.arm') AS condition,
    json_extract(outcome, '$.verdict') = 'right' AS correct, json_extract(outcome, '$.verdict') AS verdict,
    json_extract(outcome, '$.given') AS given, json_extract(outcome, '$.flagged') AS flagged
FROM study_grades;
