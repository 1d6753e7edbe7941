//! The Python guest as `py-guest/build.sh` made it, and what is known of the modules that a program may import.
//!
//! It is a crate of its own because the guest takes most of the size that a registry allows one.

/// The guest's module, compressed with Zstandard.
pub static GUEST: &[u8] = include_bytes!("../guest/python.wasm.zst");

/// The SHA-256 of [`GUEST`], which names its compiled code in the cache.
pub const DIGEST: &str = include_str!("../guest/python.sha256");

const STANDARD_MODULES: &str = include_str!("../guest/modules.txt");
const PACKAGES: &str = include_str!("../packages.txt");

/// The package on PyPI that gives a module.
#[derive(Debug, PartialEq, Eq)]
pub struct Package<'a> {
    /// Its name.
    pub name: &'a str,
    /// Whether it is known not to work without native code.
    pub is_native: bool,
}

impl<'a> Package<'a> {
    /// The one that a top-level module comes from, or `None` if that comes with the guest.
    pub fn giving(module: &'a str) -> Option<Self> {
        if STANDARD_MODULES
            .lines()
            .any(|line| line.split(' ').next() == Some(module))
        {
            return None;
        }
        let known = known().find_map(|(own, package)| (own == module).then_some(package));
        Some(known.unwrap_or(Self {
            name: module,
            is_native: false,
        }))
    }

    /// Whether the one with this name is known not to work without native code.
    pub fn needs_native_code(name: &str) -> bool {
        known().any(|(_, package)| package.is_native && package.name.eq_ignore_ascii_case(name))
    }
}

/// Whether `module` is one of the standard library's that the guest does not have.
pub fn lacks(module: &str) -> bool {
    STANDARD_MODULES
        .lines()
        .any(|line| line.strip_suffix(" lacking") == Some(module))
}

fn known() -> impl Iterator<Item = (&'static str, Package<'static>)> {
    PACKAGES
        .lines()
        .filter(|line| !line.starts_with('#'))
        .filter_map(|line| {
            let mut words = line.split(' ');
            Some((
                words.next()?,
                Package {
                    name: words.next()?,
                    is_native: words.next().is_some(),
                },
            ))
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_module_is_standard_or_has_a_package() {
        let package = |name, is_native| Some(Package { name, is_native });
        assert_eq!(
            ["json", "yaml", "PIL", "rich"].map(Package::giving),
            [
                None,
                package("pyyaml", false),
                package("pillow", true),
                package("rich", false)
            ]
        );
    }
}
