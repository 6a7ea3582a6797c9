//! Finds and rewrites the build options that decide which headers a compiler reads.

use std::ops::Range;

use super::option_words::split_words;
use crate::model::header_path;

/// What the value of a preprocessor option is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OptionKind {
    /// The value is a folder in which the compiler looks for headers.
    Folder,
    /// The value is a file that the compiler reads before the source.
    File,
    /// The value defines a macro.
    Macro,
}

/// OpenCL defines only `-I` and `-D`. The others are Clang's, and Oclgrind takes `-include`.
const FLAGS: [(&str, OptionKind); 7] = [
    ("-I", OptionKind::Folder),
    ("-isystem", OptionKind::Folder),
    ("-iquote", OptionKind::Folder),
    ("-idirafter", OptionKind::Folder),
    ("-include", OptionKind::File),
    ("-imacros", OptionKind::File),
    ("-D", OptionKind::Macro),
];

/// One option for the preprocessor, such as `-I include` or `-DSIZE=4`.
pub struct PreprocessorOption<'a> {
    pub kind: OptionKind,
    /// The value is what follows the flag, with its quotes.
    pub value: &'a str,
    /// The value has this position in the text of all options.
    value_range: Range<usize>,
}

impl PreprocessorOption<'_> {
    /// Returns the folder or file that the option names, as it is spelled but without quotes.
    pub fn path(&self) -> Option<String> {
        match self.kind {
            OptionKind::Folder | OptionKind::File => Some(unquote(self.value)),
            OptionKind::Macro => None,
        }
    }

    pub fn folder(&self) -> Option<String> {
        match self.kind {
            OptionKind::Folder => self.path(),
            OptionKind::File | OptionKind::Macro => None,
        }
    }

    pub fn relative_folder(&self) -> Option<String> {
        self.folder()
            .filter(|folder| !header_path::is_absolute(folder))
    }
}

/// Removes single quotes around the whole value, and double quotes anywhere in it.
fn unquote(value: &str) -> String {
    let inside_single_quotes = value
        .strip_prefix('\'')
        .and_then(|rest| rest.strip_suffix('\''));
    inside_single_quotes.unwrap_or(value).replace('"', "")
}

/// Returns the preprocessor's options among the build options in `text`, in order.
pub fn options(text: &str) -> impl Iterator<Item = PreprocessorOption<'_>> {
    let mut words = split_words(text);
    std::iter::from_fn(move || {
        while let Some(word) = words.next() {
            let starts_word = |(flag, _): &(&str, _)| word.as_str().starts_with(flag);
            let Some((flag, kind)) = FLAGS.into_iter().find(starts_word) else {
                continue;
            };

            // The value is the next word in `-I folder`, and the rest of this one in `-Ifolder`.
            let value_range = if word.as_str() == flag {
                words.next()?.range()
            } else {
                word.start() + flag.len()..word.end()
            };
            return Some(PreprocessorOption {
                kind,
                value: &text[value_range.clone()],
                value_range,
            });
        }
        None
    })
}

/// Returns `text` with each option's value replaced by what `new_value` gives for it. An option for
/// which that is `None` stays as it is.
pub fn rewrite(text: &str, new_value: impl Fn(&PreprocessorOption) -> Option<String>) -> String {
    let mut rewritten = String::new();
    let mut copied_up_to = 0;
    for option in options(text) {
        if let Some(value) = new_value(&option) {
            rewritten.push_str(&text[copied_up_to..option.value_range.start]);
            rewritten.push_str(&value);
            copied_up_to = option.value_range.end;
        }
    }
    rewritten.push_str(&text[copied_up_to..]);
    rewritten
}

/// Writes a path as an option's value. Old drivers take no quotes, so only a path with a space is
/// quoted.
pub fn quote_path(path: &str) -> String {
    if path.is_empty() {
        ".".to_owned()
    } else if path.contains(' ') {
        format!("\"{path}\"")
    } else {
        path.to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folders_are_found_in_every_spelling_and_nowhere_else() {
        let text =
            r#"-Ia -I b -I "c d" -I"e f" -D X="y -Iz" -DQ=\"q\" -w-Ix -isystem g -include h"#;
        let folders: Vec<_> = options(text).filter_map(|option| option.folder()).collect();
        assert_eq!(folders, ["a", "b", "c d", "e f", "g"]);

        let moved = rewrite("-Ia -w -I 'b c'", |option| {
            Some(quote_path(&format!("x/{}", option.folder()?)))
        });
        assert_eq!(moved, r#"-Ix/a -w -I "x/b c""#);
    }
}
