"""The HTTP service. `server` runs `app`; a request passes `monitoring`, `gate`, a route and `access`."""
