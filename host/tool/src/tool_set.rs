//! The tools that one caller has.

use std::sync::Arc;

use nocturn_support::text::{clip, escape_line, suggestion};

use crate::cage::{admits, hint};
use crate::{Cage, Code, Tool, ToolError};

/// Where tools come from. A source may find them on demand, so that unused ones cost nothing.
pub trait ToolSource<C>: Send + Sync {
    /// The tool with this name. An error means that the name is this source's but its tool cannot be had.
    fn find(&self, name: &str) -> Result<Option<Arc<dyn Tool<C>>>, ToolError>;

    /// Every tool that it has.
    fn list(&self) -> Vec<Arc<dyn Tool<C>>>;

    /// What to add to the error for the unknown tool `name`, if one of this source's may have been meant.
    fn hint(&self, _name: &str, _admits: &dyn Fn(&str) -> bool) -> Option<String> {
        None
    }
}

impl<C> ToolSource<C> for Vec<Arc<dyn Tool<C>>> {
    fn find(&self, name: &str) -> Result<Option<Arc<dyn Tool<C>>>, ToolError> {
        Ok(self.iter().find(|tool| tool.name() == name).cloned())
    }

    fn list(&self) -> Vec<Arc<dyn Tool<C>>> {
        self.clone()
    }
}

/// Whether `pattern` is `name`, or is the start of it and a `*`.
///
/// `skill_*` has always meant tools that only read, so no start of its name stands for `skill_run`.
pub fn matches_name(pattern: &str, name: &str) -> bool {
    let is_start = |start: &str| name.starts_with(start) && (start.is_empty() || name != "skill_run");
    pattern.strip_suffix('*').map_or(pattern == name, is_start)
}

/// A caller's tools. One outside its cage is absent, not forbidden.
pub struct ToolSet<C> {
    sources: Arc<[Arc<dyn ToolSource<C>>]>,
    cage: Option<Cage>,
}

impl<C> Clone for ToolSet<C> {
    fn clone(&self) -> Self {
        Self {
            sources: self.sources.clone(),
            cage: self.cage.clone(),
        }
    }
}

impl<C> ToolSet<C> {
    /// All the tools of these sources. Where two have the same name, the earlier source wins.
    pub fn new(sources: Vec<Arc<dyn ToolSource<C>>>) -> Self {
        Self {
            sources: sources.into(),
            cage: None,
        }
    }

    /// Those of these tools that are also in `cage`. A set can only ever be narrowed.
    pub fn caged(&self, cage: &Cage) -> Self {
        let cage = match &self.cage {
            Some(own) => Arc::new(own.intersection(cage).cloned().collect()),
            None => cage.clone(),
        };
        Self {
            sources: self.sources.clone(),
            cage: Some(cage),
        }
    }

    /// Every tool in the set, by name.
    pub fn list(&self) -> Vec<Arc<dyn Tool<C>>> {
        let mut tools: Vec<_> = self.sources.iter().flat_map(|source| source.list()).collect();
        tools.retain(|tool| self.admits(tool.name()));
        tools.sort_by(|a, b| a.name().cmp(b.name()));
        tools.dedup_by(|later, first| later.name() == first.name());
        tools
    }

    /// The tool with this name.
    pub fn find(&self, name: &str) -> Result<Arc<dyn Tool<C>>, ToolError> {
        if self.admits(name) {
            for source in &*self.sources {
                if let Some(tool) = source.find(name)? {
                    return Ok(tool);
                }
            }
        }
        let tools = self.list();
        let names: Vec<_> = tools.iter().map(|tool| tool.name()).collect();
        let help = match &self.cage {
            None => suggestion(name, names),
            Some(_) if names.is_empty() => " in this cage, which is empty".to_owned(),
            Some(_) => format!(" in this cage, which has {}", names.join(", ")),
        };
        let hints: String = self
            .sources
            .iter()
            .filter_map(|source| source.hint(name, &|it| self.admits(it)))
            .collect();
        Err(Code::UnknownTool.because(format!(
            "there is no tool `{}`{help}{}{hints}",
            escape_line(&clip(name, 64)),
            hint(name)
        )))
    }

    /// Its cage, or `None` if it has every tool of its sources.
    pub fn cage(&self) -> Option<&Cage> {
        self.cage.as_ref()
    }

    /// Whether its cage lets a tool with this name in, if there is one.
    pub fn admits(&self, name: &str) -> bool {
        self.cage.as_ref().is_none_or(|cage| admits(cage, name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Named(&'static str, &'static str);

    #[async_trait::async_trait]
    impl Tool<()> for Named {
        fn name(&self) -> &str {
            self.0
        }

        fn description(&self) -> &str {
            self.1
        }

        fn parameters(&self) -> serde_json::Value {
            true.into()
        }

        async fn call(&self, args: &str, (): &()) -> Result<String, ToolError> {
            Ok(args.to_owned())
        }
    }

    fn source(origin: &'static str, names: &[&'static str]) -> Arc<dyn ToolSource<()>> {
        Arc::new(
            names
                .iter()
                .map(|name| Arc::new(Named(name, origin)) as Arc<dyn Tool<()>>)
                .collect::<Vec<_>>(),
        )
    }

    fn cage(names: &[&str]) -> Cage {
        Arc::new(names.iter().map(ToString::to_string).collect())
    }

    #[test]
    fn a_second_cage_cannot_widen_the_first() {
        let set = ToolSet::new(vec![source("", &["a", "b", "c"])])
            .caged(&cage(&["a", "b"]))
            .caged(&cage(&["b", "c"]));
        assert_eq!(set.list().iter().map(|tool| tool.name()).collect::<Vec<_>>(), ["b"]);
        assert_eq!(set.find("c").err().unwrap().code, Code::UnknownTool);
    }

    #[test]
    fn the_earlier_source_wins_a_name() {
        let set = ToolSet::new(vec![source("first", &["a"]), source("second", &["a"])]);
        assert_eq!(set.find("a").unwrap().description(), "first");
        assert_eq!(
            set.list().iter().map(|tool| tool.description()).collect::<Vec<_>>(),
            ["first"]
        );
    }
}
