//! The prelude's files in memory, as source or as bytecode, and how they import one another.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::{fs, io};

use rquickjs::loader::{ImportAttributes, Loader, Resolver};
use rquickjs::{Ctx, Error, Module, Result, Runtime};

/// A copy of the prelude, which `build.sh` maps here.
const FOLDER: &str = "/prelude";
/// Names its files, one a line. Listing the folder would leave this machine's inode numbers in the snapshot.
const LIST: &str = "files.txt";

/// Makes a module out of a file's path and contents.
type Declare = for<'js> fn(&Ctx<'js>, &str, &[u8]) -> Result<Module<'js>>;

/// The prelude's files, by their paths within it.
#[derive(Clone)]
pub struct Files {
    contents: Rc<Contents>,
    declare: Declare,
}

struct Contents(BTreeMap<String, Vec<u8>>);

impl Files {
    pub fn read(declare: Declare) -> io::Result<Self> {
        let mut contents = BTreeMap::new();
        for path in fs::read_to_string(Self::locate(LIST))?.lines() {
            contents.insert(path.to_owned(), fs::read(Self::locate(path))?);
        }
        Ok(Self {
            contents: Rc::new(Contents(contents)),
            declare,
        })
    }

    /// Where the file at `path` in the prelude is.
    pub fn locate(path: &str) -> String {
        format!("{FOLDER}/{path}")
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.contents.0.keys().map(String::as_str)
    }

    pub fn declare<'js>(&self, ctx: &Ctx<'js>, path: &str) -> Result<Module<'js>> {
        (self.declare)(
            ctx,
            path,
            self.contents.0.get(path).ok_or_else(|| Error::new_loading(path))?,
        )
    }

    /// Makes `runtime` look for imports among these files.
    pub fn serve(&self, runtime: &Runtime) {
        runtime.set_loader(RelativePaths, self.clone());
    }
}

impl Drop for Contents {
    /// Freed memory is in the snapshot too, unless it is zero.
    fn drop(&mut self) {
        for bytes in self.0.values_mut() {
            bytes.fill(0);
            std::hint::black_box(bytes);
        }
    }
}

impl Loader for Files {
    fn load<'js>(&mut self, ctx: &Ctx<'js>, path: &str, _: Option<ImportAttributes<'js>>) -> Result<Module<'js>> {
        self.declare(ctx, path)
    }
}

struct RelativePaths;

impl Resolver for RelativePaths {
    fn resolve<'js>(
        &mut self,
        _: &Ctx<'js>,
        importer: &str,
        specifier: &str,
        _: Option<ImportAttributes<'js>>,
    ) -> Result<String> {
        let mut path: Vec<&str> = importer.split('/').collect();
        path.pop();
        for segment in specifier.split('/') {
            match segment {
                "." => {}
                ".." => drop(path.pop()),
                name => path.push(name),
            }
        }
        Ok(path.join("/"))
    }
}
