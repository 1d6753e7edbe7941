"""Serves the guest's exports. py-guest/README.md says what each takes and returns."""


def serve(export: str, request: bytes) -> tuple[bool, bytes]:
    """Whether the export failed, and its output or its error."""
    from _guest import compiler, plugin, report, script

    handlers = {
        "call_tool": plugin.call_tool,
        "check_syntax": plugin.check_syntax,
        "compile_file": compiler.compile_file,
        "list_tools": plugin.list_tools,
        "run_script": script.run,
    }
    try:
        return False, handlers[export](request)
    except BaseException as error:
        return True, report.failure(error).encode(errors="replace")
