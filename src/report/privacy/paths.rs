//! Finds absolute paths in text, and tells a private folder from the system's.

use regex::{Captures, Regex};

use crate::text::pattern;

/// Group 1 is what stands before a path, and group 2 the path. Group 3 is the words between the
/// path and a quote, which belong to it if the same quote stands before it.
fn absolute_path() -> &'static Regex {
    pattern!(&{
        let name = r#"[^\s/\\:;,'"`()\[\]<>|*?\x00-\x1f]+"#;
        let more_words = r"(?: \x20 \w [\w.+&-]* ){1,2}";
        // A folder's name may have spaces where a further slash shows that the path goes on.
        let folder = format!(r"(?: [\w+&-]+ \.? {more_words} | {name} ) (?: \x20? \( \w+ \) )?");
        let drive_or_server = r"[A-Za-z]: [/\\]+ | \\{2,} (?: [?.] \\+ (?: [A-Za-z]: \\+ )? )?";
        let windows = format!(r"(?: {drive_or_server} ) (?: {folder} [/\\]+ )* {name}");
        let unix = format!(r"(?: ~ [\w.-]* | //? {folder} ) /+ (?: {folder} /+ )* (?: {name} )?");
        let before =
            r"^ | \x1b\[[0-9;]*m | \\[nt] | file:// | -[A-Z] | -i[a-z]+ | [^\w./\\)\]}*+~-]";
        format!(r#"(?x) ({before}) ({windows} | {unix}) ({more_words} ["'])?"#)
    })
}

/// The path of a match, unless it is the rest of a URL or only escapes like `\\n`.
fn path_of<'a>(found: &Captures<'a>) -> Option<&'a str> {
    let path = found.get(2)?.as_str();
    let is_url = &found[1] == ":" && path.starts_with("//");
    let is_escape = path.starts_with('\\') && !pattern!(r"\w\w\\+\w").is_match(path);
    (!is_url && !is_escape).then_some(path)
}

/// The user whose home folder a path leads through.
fn user_of(path: &str) -> Option<&str> {
    let home = pattern!(r"(?i)(?:^~|[/\\](?:home\d*|users)[/\\]+)([^/\\]+)");
    Some(home.captures(path)?.get(1)?.as_str().trim_end_matches('.'))
}

/// The users whose home folders the text shows.
pub fn users(text: &str) -> impl Iterator<Item = &str> {
    absolute_path()
        .captures_iter(text)
        .filter_map(|found| user_of(path_of(&found)?))
}

/// Where systems and vendors install their files. Such a path tells a vendor which library was at work.
fn is_the_systems(path: &str) -> bool {
    let system = pattern!(
        r"(?ix)^ (?: /+ (?: usr | lib\w* | s?bin | etc | dev | proc | sys | system | library
                          | nix/store | run/opengl-driver
                          | opt/ (?: rocm | amd | intel | nvidia | cuda | pocl | mesa ) [^/]* )
                   | [a-z]: [/\\]+ (?: windows | program \x20 files [^/\\]* ) ) (?: [/\\] | $ )"
    );
    system.is_match(path) && !path.starts_with("/dev/shm/") && user_of(path).is_none()
}

/// Whether a kernel is meant to print the path, or prints a garbled form of such a one.
fn is_expected(path: &str, expected_output: &str) -> bool {
    // A message shows output with its backslashes escaped.
    let path = path.strip_suffix(r"\n").unwrap_or(path);
    let unescaped = path.replace(r"\\", r"\");
    let folder = path.rsplit_once('/').map(|(folder, _)| folder);
    let deep_folder = folder.filter(|folder| folder.matches('/').count() > 1);
    [path, &unescaped]
        .into_iter()
        .chain(deep_folder)
        .any(|it| expected_output.contains(it))
}

/// Puts `blank` in place of each private folder. A file's own name stays, since it says which
/// library or header is meant.
pub fn scrub(text: &str, blank: &str, expected_output: &str) -> String {
    let file = pattern!(
        r"(?i)\.(?:c|cl|cc|cpp|cxx|h|hpp|inc|def|o|a|so[.\d]*|dll|dylib|exe|bc|ll|spv|ptx|pch|bin|icd|py|rs|txt|log|json)\.?$"
    );
    let replace = |found: &Captures| {
        let is_private = |it: &&str| !is_the_systems(it) && !is_expected(it, expected_output);
        let Some(path) = path_of(found).filter(is_private) else {
            return found[0].to_owned();
        };
        let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
        let before = &found[1];
        let after = match found.get(3).map_or("", |words| words.as_str()) {
            words if !before.is_empty() && words.ends_with(before) => before,
            words => words,
        };
        let is_frame = text[found.get_match().end()..].starts_with('(');
        if file.is_match(name) || is_frame && user_of(path) != Some(name) {
            format!("{before}{blank}/{name}{after}")
        } else {
            format!("{before}{blank}{after}")
        }
    };
    absolute_path().replace_all(text, replace).into_owned()
}
