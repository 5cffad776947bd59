from guard.plugin import hookimpl


@hookimpl
def guard_rules():
    return []
