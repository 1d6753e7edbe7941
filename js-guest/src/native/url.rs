//! `native.parseUrl` and `native.changeUrl`. The host uses the same parser, so a script sees the URL that the gate sees.

use rquickjs::function::Func;
use rquickjs::{Ctx, Object, Result};
use url::{Url, quirks};

pub fn install(native: &Object<'_>) -> Result<()> {
    native.set("parseUrl", Func::from(parse))?;
    native.set("changeUrl", Func::from(change))
}

fn parse(ctx: Ctx<'_>, input: String, base: Option<String>) -> Result<Option<Object<'_>>> {
    let url = match base {
        Some(base) => Url::parse(&base).and_then(|base| base.join(&input)),
        None => Url::parse(&input),
    };
    url.ok().map(|url| parts(ctx, &url)).transpose()
}

/// Sets one part. As the standard has it, a value that does not fit changes nothing.
fn change(ctx: Ctx<'_>, href: String, part: String, value: String) -> Result<Option<Object<'_>>> {
    let Ok(mut url) = Url::parse(&href) else {
        return Ok(None);
    };
    match part.as_str() {
        "protocol" => _ = quirks::set_protocol(&mut url, &value),
        "username" => _ = quirks::set_username(&mut url, &value),
        "password" => _ = quirks::set_password(&mut url, &value),
        "host" => _ = quirks::set_host(&mut url, &value),
        "hostname" => _ = quirks::set_hostname(&mut url, &value),
        "port" => _ = quirks::set_port(&mut url, &value),
        "pathname" => quirks::set_pathname(&mut url, &value),
        "search" => quirks::set_search(&mut url, &value),
        "hash" => quirks::set_hash(&mut url, &value),
        _ => return Ok(None),
    }
    parts(ctx, &url).map(Some)
}

/// In the order in which Node prints them.
fn parts<'js>(ctx: Ctx<'js>, url: &Url) -> Result<Object<'js>> {
    let parts = Object::new(ctx)?;
    for (name, value) in [
        ("href", quirks::href(url)),
        ("origin", &quirks::origin(url)),
        ("protocol", quirks::protocol(url)),
        ("username", quirks::username(url)),
        ("password", quirks::password(url)),
        ("host", quirks::host(url)),
        ("hostname", quirks::hostname(url)),
        ("port", quirks::port(url)),
        ("pathname", quirks::pathname(url)),
        ("search", quirks::search(url)),
        ("hash", quirks::hash(url)),
    ] {
        parts.set(name, value)?;
    }
    Ok(parts)
}
