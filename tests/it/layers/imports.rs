//! Finds which source file uses which, following re-exports to the file that defines a name.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

use syn::visit::{self, Visit};
use walkdir::WalkDir;

/// A path from the crate's root, such as `["store", "ingest"]`.
pub type ModulePath = Vec<String>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Import {
    pub user: ModulePath,
    pub used: ModulePath,
    pub name: String,
}

/// The paths that one file mentions, as they are written.
#[derive(Default)]
struct Mentions {
    /// These are in the file's code or in a private `use`. A re-export is no use of a name.
    used: Vec<Vec<String>>,
    /// Each `use` brings a name into the file, and others can reach the name through it.
    brought_in: BTreeMap<String, Vec<String>>,
}

pub struct Modules(BTreeMap<ModulePath, Mentions>);

impl Modules {
    /// Reads the project's code, without its tests.
    pub fn read(project: &Path) -> Self {
        let mut modules = Self(BTreeMap::new());
        let files = ["src", "agent", "server"]
            .into_iter()
            .flat_map(|folder| WalkDir::new(project.join(folder)))
            .map(|entry| entry.unwrap().into_path())
            .filter(|file| file.extension().is_some_and(|ending| ending == "rs"));
        for file in files {
            let module = module_path(file.strip_prefix(project).unwrap());
            if !module.iter().any(|name| name == "tests") {
                modules.add(module, &fs::read_to_string(&file).unwrap());
            }
        }
        modules
    }

    pub fn from_sources(sources: &[(&str, &str)]) -> Self {
        let mut modules = Self(BTreeMap::new());
        for (file, source) in sources {
            modules.add(module_path(Path::new(file)), source);
        }
        modules
    }

    fn add(&mut self, module: ModulePath, source: &str) {
        let mut mentions = Mentions::default();
        mentions.visit_file(&syn::parse_file(source).unwrap());
        self.0.insert(module, mentions);
    }

    pub fn imports(&self) -> BTreeSet<Import> {
        let mut imports = BTreeSet::new();
        for (user, mentions) in &self.0 {
            for path in &mentions.used {
                let Some(used) = self.defining_module(user, path) else {
                    continue;
                };
                if used != *user {
                    imports.insert(Import {
                        user: user.clone(),
                        used,
                        name: path.join("::"),
                    });
                }
            }
        }
        imports
    }

    /// Returns `None` for a module itself, since naming one uses nothing in it yet.
    fn defining_module(&self, start: &ModulePath, path: &[String]) -> Option<ModulePath> {
        let mut module = start.clone();
        for (index, name) in path.iter().enumerate() {
            let child = [module.as_slice(), std::slice::from_ref(name)].concat();
            match name.as_str() {
                "self" => {}
                "crate" => module.clear(),
                "super" => drop(module.pop()),
                _ if self.0.contains_key(&child) => module = child,
                _ => {
                    let origin = self.0[&module].brought_in.get(name);
                    // `use half::f16` and `use half` both lead out of the crate.
                    return match origin.filter(|origin| origin[0] != *name) {
                        Some(origin) => {
                            let rest = &path[index + 1..];
                            self.defining_module(&module, &[origin, rest].concat())
                        }
                        None => Some(module),
                    };
                }
            }
        }
        None
    }
}

fn module_path(file: &Path) -> ModulePath {
    file.with_extension("")
        .iter()
        .map(|name| name.to_str().unwrap().to_owned())
        .filter(|name| !["src", "lib", "mod"].contains(&name.as_str()))
        .collect()
}

impl Mentions {
    fn add_use(&mut self, prefix: &[String], tree: &syn::UseTree, visibility: &syn::Visibility) {
        let extended = |name: &syn::Ident| [prefix, &[name.to_string()]].concat();
        let (local_name, path) = match tree {
            syn::UseTree::Path(path) => {
                return self.add_use(&extended(&path.ident), &path.tree, visibility);
            }
            syn::UseTree::Group(group) => {
                for tree in &group.items {
                    self.add_use(prefix, tree, visibility);
                }
                return;
            }
            syn::UseTree::Glob(_) => return,
            syn::UseTree::Name(name) if name.ident == "self" => {
                (prefix.last().unwrap().clone(), prefix.to_vec())
            }
            syn::UseTree::Name(name) => (name.ident.to_string(), extended(&name.ident)),
            syn::UseTree::Rename(alias) => (alias.rename.to_string(), extended(&alias.ident)),
        };
        if matches!(visibility, syn::Visibility::Inherited) {
            self.used.push(path.clone());
        }
        self.brought_in.insert(local_name, path);
    }
}

impl Visit<'_> for Mentions {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add_use(&[], &item.tree, &item.vis);
    }

    fn visit_item_mod(&mut self, module: &syn::ItemMod) {
        if module.ident != "tests" {
            visit::visit_item_mod(self, module);
        }
    }

    fn visit_visibility(&mut self, _: &syn::Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        let names = path
            .segments
            .iter()
            .map(|segment| segment.ident.to_string());
        self.used.push(names.collect());
        visit::visit_path(self, path);
    }
}
