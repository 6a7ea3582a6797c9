//! The build options that decide which headers a compiler reads.

use std::ops::Range;

use crate::{model::header_path, text::pattern};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OptionKind {
    /// `-I`, or one of Clang's like it.
    Folder,
    /// `-include`, which Oclgrind takes.
    File,
    /// `-D`
    Macro,
}

pub struct PreprocessorOption<'a> {
    pub kind: OptionKind,
    /// What follows the flag, with its quotes.
    pub value: &'a str,
    span: Range<usize>,
}

impl PreprocessorOption<'_> {
    /// The folder or file that it names, as it is spelled but without quotes.
    pub fn path(&self) -> Option<String> {
        let in_apostrophes = self
            .value
            .strip_prefix('\'')
            .and_then(|it| it.strip_suffix('\''));
        let path = in_apostrophes.unwrap_or(self.value).replace('"', "");
        (self.kind != OptionKind::Macro).then_some(path)
    }

    pub fn folder(&self) -> Option<String> {
        self.path().filter(|_| self.kind == OptionKind::Folder)
    }

    pub fn relative_folder(&self) -> Option<String> {
        self.folder()
            .filter(|folder| !header_path::is_absolute(folder))
    }
}

pub fn options(text: &str) -> impl Iterator<Item = PreprocessorOption<'_>> {
    // The last branch takes any other word whole, so that a flag inside it is not seen.
    let word = pattern!(
        r#"(?x) (-I|-isystem|-iquote|-idirafter|-include|-imacros|-D) \s*
                ((?: \\" | "(?:\\"|[^"])*" | '[^']*' | \S )+)
              | (?: "[^"]*" | \S )+"#
    );
    word.captures_iter(text).filter_map(|found| {
        let kind = match found.get(1)?.as_str() {
            "-D" => OptionKind::Macro,
            "-include" | "-imacros" => OptionKind::File,
            _ => OptionKind::Folder,
        };
        let value = found.get(2)?;
        Some(PreprocessorOption {
            kind,
            value: value.as_str(),
            span: value.range(),
        })
    })
}

/// The options, with each value replaced for which `new_value` gives another.
pub fn rewrite(text: &str, new_value: impl Fn(&PreprocessorOption) -> Option<String>) -> String {
    let mut rewritten = String::new();
    let mut done = 0;
    for option in options(text) {
        if let Some(value) = new_value(&option) {
            rewritten.extend([&text[done..option.span.start], &value]);
            done = option.span.end;
        }
    }
    rewritten + &text[done..]
}

/// A path as an option's value. Old drivers take no quotes, so only a space brings them.
pub fn path_value(path: &str) -> String {
    match path {
        "" => ".".to_owned(),
        _ if path.contains(' ') => format!("\"{path}\""),
        _ => path.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folders_are_found_in_every_spelling_and_nowhere_else() {
        let text =
            r#"-Ia -I b -I "c d" -I"e f" -D X="y -Iz" -DQ=\"q\" -w-Ix -isystem g -include h"#;
        let folders: Vec<_> = options(text).filter_map(|it| it.folder()).collect();
        assert_eq!(folders, ["a", "b", "c d", "e f", "g"]);
        let moved = rewrite("-Ia -w -I 'b c'", |it| {
            Some(path_value(&format!("x/{}", it.folder()?)))
        });
        assert_eq!(moved, r#"-Ix/a -w -I "x/b c""#);
    }
}
