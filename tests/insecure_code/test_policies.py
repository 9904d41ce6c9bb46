import pytest

from codeoptix_core.engine import Settings, evaluate
from codeoptix_core.model.source import SourceFile
from codeoptix_core.model.submission import Submission
from tests.insecure_code.scanning import assert_as_marked, counted

FIRST, SECOND = "supabase/migrations/9_start.sql", "supabase/migrations/10_next.sql"
NOTES = """
create table notes (id uuid, user_id uuid, body text);
alter table notes enable row level security;
"""
OWN = "create policy own on notes using (auth.uid() = user_id);\n"
FUNCTION = "language plpgsql security definer set search_path = '' as $$ begin"


def reviewed(files, baseline=None):
    def sources(texts):
        return tuple(SourceFile(path, text) for path, text in texts.items())

    earlier = baseline and Submission("before", sources(baseline))
    submission = Submission("now", sources(files), baseline=earlier, is_change=bool(baseline))
    return evaluate(submission, Settings(only=("insecure-code",)))


def brought(baseline, edits):
    findings = reviewed(baseline | edits, baseline).results[0].counted_findings
    return [(each.path, each.line, each.rule) for each in findings if each.is_new]


@pytest.mark.parametrize(
    "script",
    [
        "alter table notes disable row level security; -- ! row-security-off",
        "create table drafts (id int); -- ! row-security-off",
        "create table drafts (id int); revoke all on drafts from anon, authenticated;",
        "create table private.drafts (id int); create temp table scratch (id int);",
        "create table old (id int); alter table old rename to new; drop table new;",
        "alter default privileges revoke all on tables from anon, authenticated;\n"
        "create table drafts (id int);",
        "create policy a on notes for delete using (1 = 1); -- ! open-policy",
        "create policy a on notes using ((select auth.uid()) is not null); -- ! open-policy",
        "create policy a on notes using (auth.role() = 'authenticated'); -- ! open-policy",
        "create policy a on notes using (auth.uid() = user_id or true); -- ! open-policy",
        "create policy a on notes for update using (body = ''); -- ! open-policy",
        "create policy a on notes using (auth.role() = 'service_role');",
        "create policy a on notes to service_role using (true);",
        "create policy a on notes for select using (body <> '');",
        "create policy a on notes using (true); drop policy a on public.notes;",
        "create policy a on notes using (true); alter policy a on notes using (is_admin());",
        "create policy a on notes using (true);\n"
        "create policy b on notes as restrictive using (auth.uid() = user_id);",
        "alter table notes add column api_key text;\n"
        "create policy a on notes for select using (true); -- ! open-policy",
        "create function f(a int) returns int language sql as 'select 1';\n"
        "alter function f(int) security definer; alter function f rename to g; drop function g;",
        "do $$ begin if not exists (select 1 from pg_policies) then\n"
        "create policy a on notes using (true); -- ! open-policy\nend if; end $$;",
        "create table drafts (id int);\n"
        "do $$ begin execute 'alter table drafts enable row level security'; end $$;",
        "-- migrate:down\nalter table notes disable row level security;",
        "/* a /* nested */ comment; alter table notes disable row level security; */",
        f"create function wipe(n uuid) returns void {FUNCTION} -- ! row-security-bypass\n"
        "delete from notes where id = n; end $$;",
        f"create function wipe(n uuid) returns void {FUNCTION}\n"
        "delete from notes where id = n and user_id = auth.uid(); end $$;",
        f"create function run(q text) returns void {FUNCTION} -- ! row-security-bypass\n"
        "execute q; end $$;",
        "create view people with (security_invoker = on) as select email from auth.users;",
        f"create function joined() returns trigger {FUNCTION} -- ! self-granted-role\n"
        "insert into roles values (new.raw_user_meta_data ->> 'role'); end $$;",
        f"create function joined() returns trigger {FUNCTION}\n"
        "insert into people values (new.raw_user_meta_data ->> 'name', 'admin'); end $$;",
        "create policy a on storage.objects using (bucket_id = 'art'); -- ! open-policy",
        "create policy a on storage.objects for select using (bucket_id = 'art');",
        "insert into storage.buckets (id, public) values ('receipts', true);\n"
        "update storage.buckets set public = false where id = 'receipts';",
    ],
)
def test_the_final_state_is_judged(script):
    assert_as_marked({FIRST: NOTES, SECOND: script})


@pytest.mark.parametrize(
    ("mended", "rules"),
    [("", ["self-granted-role"]), ("revoke update on profiles from anon, authenticated;", [])],
)
def test_a_role_in_a_row_that_its_user_may_update(mended, rules):
    script = """
        create table profiles (id uuid, role text);
        alter table profiles enable row level security;
        create policy own on profiles for update using (auth.uid() = id);
        create policy staff on notes using (
            exists (select 1 from profiles where id = auth.uid() and role = 'admin'));
    """
    assert [each.rule for each in counted({FIRST: NOTES + script + mended})] == rules


def test_a_loose_schema_counts_once_a_client_queries_it():
    schema = {"schema.sql": "create table notes (id int);"}
    assert counted(schema) == []
    client = {"app.js": 'supabase.from("notes").select();'}
    assert [each.rule for each in counted(schema | client)] == ["row-security-off"]


@pytest.mark.parametrize(
    "start", ["-- Shown to authenticated users.", "create table auth.users (id int);"]
)
def test_a_servers_own_database_is_not_taken_for_supabase(start):
    assert counted({"db/schema.sql": f"{start}\ncreate table notes (id int);"}) == []


def test_supabases_settings_are_read():
    settings = "[storage.buckets.invoices] # ! public-bucket\npublic = true\n"
    settings += "[auth]\nenable_signup = false\n"
    staff = "create policy a on notes to authenticated using (true);"
    assert_as_marked({"supabase/config.toml": settings, FIRST: NOTES + staff})


def test_a_weakened_policy_is_new_where_it_was_weakened():
    before = {FIRST: NOTES + OWN}
    wider = "drop policy own on notes;\ncreate policy seen on notes for select using (true);"
    assert brought(before, {SECOND: wider}) == [(SECOND, 2, "open-policy")]
    assert brought(before, {SECOND: "drop policy own on notes;"}) == []


def test_a_dropped_restriction_is_new_where_it_was_dropped():
    limit = "create policy mine on notes as restrictive using (auth.uid() = user_id);"
    before = {FIRST: f"{NOTES}create policy a on notes using (true);{limit}"}
    assert brought(before, {SECOND: "\ndrop policy mine on notes;"}) == [(SECOND, 2, "open-policy")]


def test_an_old_hole_is_not_charged_to_a_change():
    before = {FIRST: f"{NOTES}create policy a on notes using (true);"}
    assert brought(before, {SECOND: "alter table notes add column title text;"}) == []


def test_firebase_rules():
    firestore = """
        service cloud.firestore {
          match /databases/{database}/documents {
            function signedIn() { return request.auth != null; }
            match /posts/{id} { allow read: if true; allow create: if signedIn(); }
            match /users/{userId} {
              allow read: if signedIn() && (request.auth.uid == userId || isAdmin())
              allow write: if signedIn(); // ! open-policy
            }
            // allow write: if true;
            match /{document=**} {
              allow read: if request.time < timestamp.date(2031, 1, 1); // ! open-policy
            }
          }
        }
    """
    realtime = """{"rules": {
        "scores": {".read": true, ".write": "auth.uid === 'judge'"},
        "chat": {".write": true} // ! open-policy
    }}"""
    assert_as_marked({"firestore.rules": firestore, "database.rules.json": realtime})


def test_another_dialects_schema_is_complete():
    script = """
        PRAGMA foreign_keys = ON;
        CREATE TABLE `a` (id INTEGER PRIMARY KEY AUTOINCREMENT) ENGINE=InnoDB;
        CREATE TRIGGER t AFTER UPDATE ON a BEGIN UPDATE a SET id = 1; END;
        ALTER TABLE a MODIFY id BIGINT;
    """
    account = reviewed({"schema.sql": script}).account
    assert (account.is_complete, account.analysed_lines) == (True, 4)


@pytest.mark.parametrize(
    "statement",
    [
        "create policy a on notes\nusing true;",
        "do $$ begin execute format('grant all on %I to anon',\nname); end $$;",
        "create policy a on notes\nusing (1" + "+1" * 9_000 + " > 0);",
        "create policy a on notes\nusing (1" + "+1" * 200_000 + " > 0);",
    ],
    ids=["broken", "dynamic", "deep", "long"],
)
def test_a_statement_that_cannot_be_read_is_unread(statement):
    evaluation = reviewed({FIRST: NOTES + statement})
    assert evaluation.files[0].unread_lines == ((4, 5),)
    assert not evaluation.account.is_complete


def test_repeats_of_one_cause_share_a_group():
    tables = "create table a (id int);\ncreate table b (id int);\n"
    found = counted({FIRST: tables, SECOND: "create table c (id int);"})
    alone, first, second = (each.group for each in found)
    assert alone is None
    assert first == second is not None
