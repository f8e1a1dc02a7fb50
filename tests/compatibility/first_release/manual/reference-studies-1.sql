SELECT condition, avg(correct) FROM study_runs GROUP BY study, condition;
