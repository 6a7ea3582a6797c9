//! Removes secrets and private paths from the value of a variable before it is recorded.

use std::borrow::Cow;

use regex::Captures;

use crate::text::pattern;

pub fn is_name_of_secret(name: &str) -> bool {
    pattern!(r"(?i)token|secret|passw|credential|licen[cs]e|(^|_)(api)?key($|_)|(^|_)auth")
        .is_match(name)
}

pub fn without_private_parts(value: &str) -> String {
    let value = remove_logins(value);
    let value = hide_assigned_secrets(&value);
    let value = hide_home_folders(&value);
    shorten_paths(&value).into_owned()
}

/// Turns `tcp://user:password@server` into `tcp://server`.
fn remove_logins(value: &str) -> Cow<'_, str> {
    pattern!(r"://[^/@\s]+@").replace_all(value, "://")
}

/// Turns `-DKEY=abc` into `-DKEY=<hidden>`.
fn hide_assigned_secrets(value: &str) -> Cow<'_, str> {
    pattern!(r"(?<name>\w+)=\S+").replace_all(value, |assignment: &Captures| {
        let name = &assignment["name"];
        // In `-DKEY=1`, the letter of the option looks like a part of the name.
        let macro_name = name.trim_start_matches('D');
        if is_name_of_secret(name) || is_name_of_secret(macro_name) {
            format!("{name}=<hidden>")
        } else {
            assignment.get_match().as_str().to_owned()
        }
    })
}

/// Turns `/home/user` into `/~`.
fn hide_home_folders(value: &str) -> Cow<'_, str> {
    pattern!(r#"(?i)[/\\](?:home|users)[/\\][^/\\\s:;,"']+"#).replace_all(value, "/~")
}

/// Turns `/opt/a/liba.so` into `.../liba.so`. The last name of a path is the same on every machine,
/// and tells nothing about the user.
fn shorten_paths(value: &str) -> Cow<'_, str> {
    let absolute_path = pattern!(
        r#"(?x)
        (?<before> ^ | [\s=:;,"'] | (?: ^ | \s ) -[A-Za-z]+ )  # a separator, or an option like -I
        (?: [A-Za-z]:\\ | / )                                  # the root
        (?: [^/\\\s:;,"']+ [/\\]+ )+                           # the folders
        (?<name> [^/\\\s:;,"'] )                               # the start of the last name"#
    );
    absolute_path.replace_all(value, "${before}.../${name}")
}
