-- These views make schema 1 read like schema 2, without changing the file.

CREATE TEMP VIEW current_matches AS SELECT id, moves, 'X' AS host FROM main.live;

-- Schema 1 has no dates for a tournament, so those of its games stand in.
CREATE TEMP VIEW tournaments AS
SELECT *,
       coalesce((SELECT started FROM matches WHERE tournament = old.id ORDER BY id LIMIT 1),
                (SELECT started FROM matches ORDER BY id DESC LIMIT 1), unixepoch()) AS opened,
       coalesce((SELECT started FROM matches WHERE tournament = old.id ORDER BY id DESC LIMIT 1),
                (SELECT started FROM matches ORDER BY id DESC LIMIT 1), unixepoch()) AS changed
FROM main.tournaments AS old;

CREATE TEMP VIEW entrants AS
SELECT *,
       coalesce((SELECT iif(x = old.name, x_kind, o_kind) FROM matches
                 WHERE tournament = old.tournament AND old.name IN (x, o) ORDER BY id LIMIT 1),
                'terminal') AS kind,
       0 AS after_match, NULL AS rank, NULL AS wins, NULL AS ties, NULL AS losses,
       NULL AS final_table
FROM main.entrants AS old;

CREATE TEMP VIEW sightings (date, name, joined) AS SELECT 0, '', 0 WHERE false;
CREATE TEMP VIEW bans (name, folded_name, key, until) AS SELECT '', '', NULL, 0 WHERE false;
CREATE TEMP VIEW last_ids (match, tournament) AS SELECT 0, 0;
