//! Plugins that a running host calls from their folders, without installing them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use nocturn_support::lock;
use nocturn_support::store::StoreError;
use nocturn_tool::ToolError;

use crate::plugin::{Instance, Package, Plugin};
/// Holds those whose instance is kept, so that it is there for their next call.
#[derive(Debug, Default)]
pub struct LocalPlugins(Mutex<HashMap<PathBuf, Arc<Plugin>>>);

impl LocalPlugins {
    /// The plugin in `folder`, as its files are now. An edit ends a kept instance.
    pub fn get(&self, folder: &Path) -> Result<Arc<Plugin>, ToolError> {
        let plugin = Arc::new(Plugin::local(Package::read(folder)?));
        let folder = folder.canonicalize().map_err(StoreError::io("read", folder))?;
        let mut kept = lock(&self.0);
        // Its caller is the digest of its content.
        let plugin = kept
            .remove(&folder)
            .filter(|earlier| earlier.caller() == plugin.caller())
            .unwrap_or(plugin);
        if plugin.manifest().instance == Instance::Kept {
            kept.insert(folder, plugin.clone());
        }
        Ok(plugin)
    }
}
