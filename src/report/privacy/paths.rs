//! Finds absolute paths in text, and tells a private folder from a system folder.

use regex::{Captures, Regex};

use crate::text::pattern;

/// Puts `placeholder` in place of each private folder, unless its path is in `expected_output`.
///
/// A file's own name stays, since it says which library or header is meant.
pub fn scrub(text: &str, placeholder: &str, expected_output: &str) -> String {
    let replace = |found: &Captures| match path_of(found) {
        Some(path) if is_private(path, expected_output) => {
            let before = &found["before"];
            let after = text_to_keep_after(found);
            let rest_of_text = &text[found.get_match().end()..];
            match file_name_to_keep(path, rest_of_text) {
                Some(name) => format!("{before}{placeholder}/{name}{after}"),
                None => format!("{before}{placeholder}{after}"),
            }
        }
        _ => found[0].to_owned(),
    };
    absolute_path().replace_all(text, replace).into_owned()
}

/// Returns the users whose home folders the text shows.
pub fn users_in(text: &str) -> impl Iterator<Item = &str> {
    absolute_path()
        .captures_iter(text)
        .filter_map(|found| path_of(&found))
        .filter_map(user_of)
}

pub fn shows_a_user(text: &str) -> bool {
    users_in(text).next().is_some()
}

/// Returns the pattern of an absolute path, which has three groups.
///
/// - `before` is what shows that a path begins here, such as a space, a quote or `-I`.
/// - `path` is the path.
/// - `up_to_quote` is a few more words and a quote, if those follow.
fn absolute_path() -> &'static Regex {
    pattern!(&{
        let name = r#"[^\s/\\:;,'"`()\[\]<>|*?\x00-\x1f]+"#;
        let more_words = r"(?: \x20 \w [\w.+&-]* ){1,2}";
        // A folder's name may have spaces where a further slash shows that the path goes on.
        let folder = format!(r"(?: [\w+&-]+ \.? {more_words} | {name} ) (?: \x20? \( \w+ \) )?");

        let drive_or_server = r"[A-Za-z]: [/\\]+ | \\{2,} (?: [?.] \\+ (?: [A-Za-z]: \\+ )? )?";
        let windows = format!(r"(?: {drive_or_server} ) (?: {folder} [/\\]+ )* {name}");
        let unix = format!(r"(?: ~ [\w.-]* | //? {folder} ) /+ (?: {folder} /+ )* (?: {name} )?");

        let colour_code = r"\x1b\[[0-9;]*m";
        let escaped_space = r"\\[nt]";
        let include_option = r"-[A-Z] | -i[a-z]+";
        let separator = r"[^\w./\\)\]}*+~-]";
        let before = format!(
            "^ | {colour_code} | {escaped_space} | file:// | {include_option} | {separator}"
        );

        format!(
            r#"(?x) (?<before> {before} ) (?<path> {windows} | {unix} )
                    (?<up_to_quote> {more_words} ["'] )?"#
        )
    })
}

/// Returns the path of a match, unless it is the rest of a URL or only escapes such as `\\n`.
fn path_of<'a>(found: &Captures<'a>) -> Option<&'a str> {
    let path = found.name("path")?.as_str();
    let is_url = &found["before"] == ":" && path.starts_with("//");
    let server_and_share = pattern!(r"\w\w\\+\w");
    let is_escape = path.starts_with('\\') && !server_and_share.is_match(path);

    if is_url || is_escape {
        None
    } else {
        Some(path)
    }
}

/// The words after a path belong to it, and go with it, if the same quote stands before and after.
fn text_to_keep_after<'a>(found: &'a Captures) -> &'a str {
    let Some(up_to_quote) = found.name("up_to_quote") else {
        return "";
    };

    let before = &found["before"];
    let is_quoted = !before.is_empty() && up_to_quote.as_str().ends_with(before);
    if is_quoted {
        before
    } else {
        up_to_quote.as_str()
    }
}

/// Returns the last part of the path if that names a file, and not a folder or a user.
fn file_name_to_keep<'a>(path: &'a str, rest_of_text: &str) -> Option<&'a str> {
    let known_extension = pattern!(
        r"(?ix) \. (?: c | cl | cc | cpp | cxx | h | hpp | inc | def
                     | o | a | so[.\d]* | dll | dylib | exe | bc | ll | spv | ptx | pch | bin
                     | icd | py | rs | txt | log | json ) \.? $"
    );
    let name = path.rsplit(['/', '\\']).next().unwrap_or_default();

    // A backtrace names a program without an extension, as in `/data/tool(+0x2)`.
    let is_in_backtrace = rest_of_text.starts_with('(');
    let is_program = is_in_backtrace && user_of(path) != Some(name);

    if known_extension.is_match(name) || is_program {
        Some(name)
    } else {
        None
    }
}

/// Returns the user whose home folder the path leads through.
fn user_of(path: &str) -> Option<&str> {
    let home = pattern!(r"(?i)(?:^~|[/\\](?:home\d*|users)[/\\]+)(?<user>[^/\\]+)");
    let user = home.captures(path)?.name("user")?;
    Some(user.as_str().trim_end_matches('.'))
}

fn is_private(path: &str, expected_output: &str) -> bool {
    !is_system_path(path) && !is_expected_output(path, expected_output)
}

/// Systems and vendors install their files here, so the path tells which library was at work.
fn is_system_path(path: &str) -> bool {
    let system_folder = pattern!(
        r"(?ix)^ (?: /+ (?: usr | lib\w* | s?bin | etc | dev | proc | sys | system | library
                          | nix/store | run/opengl-driver
                          | opt/ (?: rocm | amd | intel | nvidia | cuda | pocl | mesa ) [^/]* )
                   | [a-z]: [/\\]+ (?: windows | program \x20 files [^/\\]* ) ) (?: [/\\] | $ )"
    );
    system_folder.is_match(path) && !path.starts_with("/dev/shm/") && user_of(path).is_none()
}

/// Returns whether a kernel is meant to print the path, or one of which it is a garbled form.
fn is_expected_output(path: &str, expected_output: &str) -> bool {
    // A message shows output with its line ends and backslashes escaped.
    let path = path.strip_suffix(r"\n").unwrap_or(path);
    let unescaped = path.replace(r"\\", r"\");
    if expected_output.contains(path) || expected_output.contains(&unescaped) {
        return true;
    }

    // A path with a garbled end still counts if its folder is expected and is not a top-level one.
    match path.rsplit_once('/') {
        Some((folder, _)) => folder.matches('/').count() > 1 && expected_output.contains(folder),
        None => false,
    }
}
