-- Until now only its words said when a drift began: "since Friday 2 February:". It is set to that day's noon.
WITH RECURSIVE
    ago(days) AS (SELECT 0 UNION ALL SELECT days + 1 FROM ago WHERE days < 363),
    months(number, name) AS (VALUES ('01', 'January'), ('02', 'February'), ('03', 'March'), ('04', 'April'), ('05', 'May'), ('06', 'June'),
        ('07', 'July'), ('08', 'August'), ('09', 'September'), ('10', 'October'), ('11', 'November'), ('12', 'December'))
UPDATE alert_rows SET since = (
    SELECT strftime('%Y-%m-%dT%H:%M:%S.000000Z', day, '+12 hours', -CAST(shift AS INTEGER) || ' seconds')
    FROM (
        SELECT date(substr(alert_rows.raised_at, 1, 19), shift, -days || ' days') AS day, shift
        FROM ago, (SELECT shift FROM utc_offsets WHERE since <= alert_rows.raised_at ORDER BY since DESC LIMIT 1)
    ) JOIN months ON number = substr(day, 6, 2)
    WHERE instr(alert_rows.message, 'day ' || CAST(substr(day, 9) AS INTEGER) || ' ' || name || ':')
)
WHERE kind = 'drift';
