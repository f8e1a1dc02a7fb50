-- Are errors caught by running something or by reading, and how long do they stand?
SELECT method, count(*) AS caught, avg(stood_for) AS exchanges FROM corrections GROUP BY method;
