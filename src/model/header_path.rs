//! Paths of headers as text with `/`, read the same way on every system.

use crate::text::pattern;

/// The part of an absolute path that names no folder: `/`, `D:\` or the `\\` before a server.
fn root(path: &str) -> Option<&str> {
    pattern!(r"^(?:[A-Za-z]:[/\\]|\\\\|//|[/\\])")
        .find(path)
        .map(|root| root.as_str())
}

pub fn is_absolute(path: &str) -> bool {
    root(path).is_some()
}

/// `name` from `folder`, with `..` only at the start of a relative path.
pub fn joined(folder: &str, name: &str) -> String {
    let whole = match is_absolute(name) || folder.is_empty() {
        true => name.to_owned(),
        false => format!("{}/{name}", folder.trim_end_matches('/')),
    };
    let root = root(&whole).unwrap_or_default();
    let mut parts = Vec::new();
    for part in whole[root.len()..].split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            ".." if !root.is_empty() => {}
            part => parts.push(part),
        }
    }
    root.replace('\\', "/") + &parts.join("/")
}

/// The path without `.`, inner `..`, backslashes and doubled slashes.
pub fn plain(path: &str) -> String {
    joined("", path)
}

/// The folder that holds a file.
pub fn parent(file: &str) -> String {
    joined(file, "..")
}

/// How many folders a relative path goes up.
pub fn climbs(path: &str) -> usize {
    plain(path)
        .split('/')
        .take_while(|part| *part == "..")
        .count()
}

/// What follows `folder` in `path`, if that is in it. Both are absolute and plain.
pub fn inside<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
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
            assert_eq!(joined(folder, name), expected);
        }
    }
}
