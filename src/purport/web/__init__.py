"""The web app and the REST API: `app.create_app` makes them, and `running` serves them.

Nothing is imported here, since the server's short-lived processes start from this package too.
"""
