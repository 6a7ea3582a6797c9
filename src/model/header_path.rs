//! Works with the paths of headers as text with `/`, so that they mean the same on every system.

use crate::text::pattern;

/// Returns the start of an absolute path: `/`, `D:\`, or the `\\` before a server's name.
fn root(path: &str) -> Option<&str> {
    let root = pattern!(r"^(?:[A-Za-z]:[/\\]|\\\\|//|[/\\])").find(path)?;
    Some(root.as_str())
}

pub fn is_absolute(path: &str) -> bool {
    root(path).is_some()
}

/// Returns the normalised path to which `name` leads from `folder`.
pub fn join(folder: &str, name: &str) -> String {
    if is_absolute(name) || folder.is_empty() {
        return normalize(name);
    }
    let folder = folder.trim_end_matches('/');
    normalize(&format!("{folder}/{name}"))
}

/// Normalises a path. The result has no `.`, no backslash and no doubled slash after its root, and
/// it has `..` only at the start of a relative path.
pub fn normalize(path: &str) -> String {
    let root = root(path).unwrap_or_default();

    let mut components = Vec::new();
    for component in path[root.len()..].split(['/', '\\']) {
        match component {
            "" | "." => {}
            ".." if components.last().is_some_and(|last| *last != "..") => {
                components.pop();
            }
            // The root is its own parent.
            ".." if !root.is_empty() => {}
            _ => components.push(component),
        }
    }
    root.replace('\\', "/") + &components.join("/")
}

/// Returns the folder that holds a file.
pub fn parent(file: &str) -> String {
    join(file, "..")
}

/// Returns how many folders a relative path goes up: 2 for `../../a.h`.
pub fn levels_up(path: &str) -> usize {
    normalize(path)
        .split('/')
        .take_while(|component| *component == "..")
        .count()
}

/// Returns the rest of `path` after `folder`, or `None` if it lies outside that folder. Both must
/// be absolute and normalised.
pub fn strip_folder<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    let rest = path.strip_prefix(folder)?;
    if rest.is_empty() || folder.ends_with('/') {
        Some(rest)
    } else {
        rest.strip_prefix('/')
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_joined_to_a_folder_on_any_system() {
        for (folder, name, expected) in [
            ("", "./a//b.h", "a/b.h"),
            ("a", r"..\..\b.h", "../b.h"),
            ("a", "/b/../../c.h", "/c.h"),
            ("/", "a.h", "/a.h"),
            (r"D:\work\inc", "../a.h", "D:/work/a.h"),
            (r"\\server\share", "a.h", "//server/share/a.h"),
        ] {
            assert_eq!(join(folder, name), expected);
        }
    }
}
