"""Tables, migrations and queries. Each query takes the `Store` that `open_store` returns."""

from codeoptix_core.store import sign_outs  # Its table belongs to the schema.
from codeoptix_core.store.database import Store, open_store
from codeoptix_core.store.errors import Conflict, NotFound, StoreError

__all__ = ["Conflict", "NotFound", "Store", "StoreError", "open_store", "sign_outs"]
