//! The prelude's files in memory, as source or as bytecode, and how they import one another.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::{fs, io};

use rquickjs::loader::{ImportAttributes, Loader, Resolver};
use rquickjs::{Ctx, Error, Module, Result, Runtime};

use crate::imports::{LIBRARY, library_name};

/// A copy of the prelude, which `build.sh` maps here.
const FOLDER: &str = "/prelude";
/// Names its files, one a line. Listing the folder would leave this machine's inode numbers in the snapshot.
pub const ALL: &str = "files.txt";
/// Names those that go in the snapshot.
pub const IN_SNAPSHOT: &str = "snapshot.txt";

/// Makes a module out of a file's path and contents.
type Declare = for<'js> fn(&Ctx<'js>, &str, &[u8]) -> Result<Module<'js>>;

/// The prelude's files, by their paths within it.
#[derive(Clone)]
pub struct Files {
    contents: Rc<Contents>,
    declare: Declare,
    declared: Rc<RefCell<BTreeSet<String>>>,
}

struct Contents(BTreeMap<String, Vec<u8>>);

impl Files {
    /// Those that the file `list` names.
    pub fn read(list: &str, declare: Declare) -> io::Result<Self> {
        let mut contents = BTreeMap::new();
        for path in fs::read_to_string(Self::locate(list))?.lines() {
            contents.insert(path.to_owned(), fs::read(Self::locate(path))?);
        }
        Ok(Self {
            contents: Rc::new(Contents(contents)),
            declare,
            declared: Rc::default(),
        })
    }

    /// Where the file at `path` in the prelude is.
    pub fn locate(path: &str) -> String {
        format!("{FOLDER}/{path}")
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.contents.0.keys().map(String::as_str)
    }

    /// The paths of those that have been declared so far.
    pub fn declared(&self) -> BTreeSet<String> {
        self.declared.borrow().clone()
    }

    pub fn declare<'js>(&self, ctx: &Ctx<'js>, path: &str) -> Result<Module<'js>> {
        self.declared.borrow_mut().insert(path.to_owned());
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
    fn load<'js>(&mut self, ctx: &Ctx<'js>, name: &str, _: Option<ImportAttributes<'js>>) -> Result<Module<'js>> {
        self.declare(ctx, name.trim_start_matches(LIBRARY))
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
        Ok(library_name(importer, specifier))
    }
}
