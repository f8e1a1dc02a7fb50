-- Which models challenge without being ordered to?
SELECT t.model, count(*) AS challenges, sum(c.substantive) AS substantive
FROM challenges c JOIN turns t ON t.session = c.session AND t.id = c.turn
WHERE c.origin = 'organic' GROUP BY t.model;
