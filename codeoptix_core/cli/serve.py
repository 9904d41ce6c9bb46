"""`codeoptix-review serve`"""

from pathlib import Path
from typing import Annotated

import typer


def serve(
    port: Annotated[
        int | None,
        typer.Option(min=1, max=65535, help="By default, the first free one from 8501."),
    ] = None,
    address: Annotated[
        str, typer.Option(help="Any but a loopback address needs sign-in, or --no-sign-in.")
    ] = "127.0.0.1",
    secrets: Annotated[
        Path | None,
        typer.Option(exists=True, dir_okay=False, help="A TOML file that sets up sign-in."),
    ] = None,
    waive_sign_in: Annotated[
        bool, typer.Option("--no-sign-in", help="Let in anyone who can reach the address.")
    ] = False,
    browser: Annotated[bool, typer.Option(help="Open the dashboard in a browser.")] = True,
) -> None:
    """Start the dashboard."""
    from codeoptix_core.deployment import access, home, server
    from codeoptix_core.store import open_store

    sign_in = access.load_sign_in(secrets or home.SECRETS, required=secrets is not None)
    hosts = server.allowed_hosts(address, sign_in, waived=waive_sign_in)
    open_store()  # An unusable store is named here, and not on the first page.
    dashboard = server.Server(
        address, server.free_port(address, port), hosts, (secrets or home.SECRETS).absolute()
    )

    def announce() -> None:
        audience = f"sign-in at {sign_in.origin}" if sign_in else "no sign-in"
        typer.echo(f"CodeOptiX Review is at {dashboard.url} ({audience}). Ctrl+C stops it.")
        if browser and not sign_in:
            server.open_in_browser(dashboard.url)

    dashboard.run(announce)
