-- +goose Up

-- Whether every word of a search occurs in a text, in any letter case. No character of the search
-- is special. Beyond ASCII, case is folded by ICU if this PostgreSQL has it, whatever the locale.
-- +goose StatementBegin
DO $do$
DECLARE
    folding text := coalesce((SELECT collname FROM pg_collation WHERE collname = 'und-x-icu'), 'default');
BEGIN
    EXECUTE format($function$
        CREATE FUNCTION has_words(words text, search text) RETURNS boolean LANGUAGE sql IMMUTABLE AS $$
            SELECT search = '' OR NOT EXISTS (
                SELECT FROM regexp_split_to_table(lower(search COLLATE %1$I), '\s+') word
                WHERE strpos(lower(coalesce(words, '') COLLATE %1$I), word) = 0
            )
        $$
    $function$, folding);
END
$do$;
-- +goose StatementEnd
