"""What the names of tables, columns, buckets and collections say of the data in them."""

import re
from collections.abc import Iterable

from codeoptix_core.semantic.identifiers import snake_case

_PRIVATE_THING = re.compile(
    r"(^|_)(private|secret|credential|token|api_key|password|session|payment|invoice|payslip"
    r"|payroll|salary|salarie|transaction|order|receipt|billing|customer|patient|medical|diary"
    r"|diarie|contract|passport|kyc|resume|backup|audit_log|direct_message|subscriber|lead)s?$"
    r"|^(private|confidential|medical)_"
)
_PRIVATE_FILES = re.compile(r"(^|_)(document|attachment|statement|report|export)s?$")
_CREDENTIAL = re.compile(
    r"(^|_)(password(_hash)?|secret|api_key|private_key|(access|refresh)_token)$"
)
_PERSONAL = re.compile(
    r"(^|_)(ssn|iban|salary|date_of_birth|card_number|account_number|ip_address|diagnosis)$"
)
_CONTACT = re.compile(r"((user|customer|client|guest)_)?(email(_address)?|phone(_number)?)")
_PEOPLE = re.compile(
    r"(^|_)(user|profile|member|account|employee|staff|student|client|contact|waitlist|booking"
    r"|appointment|submission|message|application|registration|signup|invitation|invite)s?$"
)
_OWNER = re.compile(r"[{$]?(user|owner|author|creator|profile)(_?u?id)?\}?|[{$]?uid\}?|created_by")
_PRIVILEGE = re.compile(r"(user_)?roles?|(is_)?(super_?)?admin|is_(staff|moderator|superuser)")


def bare(name: str) -> str:
    return name.removeprefix("public.")


def is_private_thing(name: str) -> bool:
    return bool(_PRIVATE_THING.search(snake_case(name.rpartition(".")[2])))


def holds_private_files(bucket: str) -> bool:
    name = snake_case(bucket.replace("-", "_"))
    return "public" not in name and bool(is_private_thing(name) or _PRIVATE_FILES.search(name))


def private_column(table: str, columns: Iterable[str]) -> str | None:
    """A shop's phone number is public, and a person's is not."""
    is_of_people = _PEOPLE.search(snake_case(table.rpartition(".")[2])) or is_private_thing(table)
    for column in sorted(columns):
        name = snake_case(column)
        if _CREDENTIAL.search(name) or _PERSONAL.search(name):
            return column
        if is_of_people and _CONTACT.fullmatch(name):
            return column
    return None


def names_an_owner(name: str) -> bool:
    return bool(_OWNER.fullmatch(name.lower()))


def names_a_privilege(name: str) -> bool:
    return bool(_PRIVILEGE.fullmatch(snake_case(name)))
