"""Each tool in plugin.toml is the function of the same name, and is called with keyword arguments."""

import json

import nocturn


def greet(name: str) -> dict[str, str]:
    if not name.strip():
        raise nocturn.Error("the name is empty", "invalid_args")
    now = json.loads(nocturn.call("time_now"))
    return {"message": f"{nocturn.config['greeting']}, {name}!", "time": now["utc"]}
