//! Takes host names, user names and private folders out of what is sent to others.

use itertools::Itertools;
use regex::{Captures, NoExpand, Regex};

use crate::{
    model::{CaseResult, Mismatch, Outcome, Run},
    text::pattern,
};

pub const MACHINE: &str = "anonymous";

/// Knows the names of one run: its machine's, and those of the users whose home folders its logs show.
struct Scrubber(Vec<(Regex, &'static str)>);

impl Scrubber {
    fn new(run: &Run) -> Self {
        let home = pattern!(r"(?i)[/\\](?:home|users)[/\\]+([\w.-]+)");
        let outcomes = run
            .results
            .iter()
            .flat_map(|it| it.attempts.iter().map(|it| &it.outcome).chain([&it.outcome]));
        let texts = outcomes
            .flat_map(|it| it.logs().map(|log| log.1))
            .chain(run.stack.env.values().map(String::as_str));
        let users = texts
            .flat_map(|text| home.captures_iter(text))
            .map(|found| (found[1].to_owned(), "<user>"));
        let hosts = [&run.machine, run.machine.split('.').next().unwrap_or_default()]
            .map(|it| (it.to_owned(), "<host>"));
        // A name as short as `vm`, or one like `gpu`, would take parts of the log with it.
        let names = hosts.into_iter().chain(users).unique().filter(|(name, _)| name.len() > 3);
        let word = |name: &str| Regex::new(&format!(r"\b{}\b", regex::escape(name))).ok();
        Self(names.filter_map(|(name, blank)| Some((word(&name)?, blank))).collect())
    }

    fn text(&self, text: &mut String) {
        // The file's own name stays, since it says which library or header is meant.
        let folder = pattern!(
            r#"(?ix) (?: \b[a-z]: )? [/\\]+
               (?: (?: home | users ) [/\\]+ (?: [^/\\\n:'"]{1,64} [/\\] | [\w.-]+ )
                 | (?: root | tmp | var/folders ) [/\\] )
               (?: [^\s:'"()]* [/\\] )?"#
        );
        let scrubbed = folder.replace_all(text, "<folder>/").into_owned();
        *text = self.0.iter().fold(scrubbed, |text, (name, blank)| {
            name.replace_all(&text, NoExpand(blank)).into_owned()
        });
    }

    fn outcome(&self, outcome: &mut Outcome) {
        let Outcome { message, log, stdout, stderr, kernel_log, backtrace, mismatch, .. } = outcome;
        [message, &mut *log, stdout, &mut *stderr, kernel_log, &mut *backtrace]
            .into_iter()
            .flatten()
            .for_each(|it| self.text(it));
        // Compilers name the working folder and frames name the program's, which can be anywhere.
        let folder = pattern!(r#"(?m)(^|[\s'"(])/([\w.+-]+)/(?:[\w.+-]+/)*"#);
        let shorten = |found: &Captures| match &found[2] {
            "usr" | "lib" | "lib64" | "etc" | "dev" => found[0].to_owned(),
            _ => format!("{}<folder>/", &found[1]),
        };
        for text in [log, stderr, backtrace].into_iter().flatten() {
            *text = folder.replace_all(text, shorten).into_owned();
        }
        if let Some(Mismatch::Stdout { actual, .. }) = mismatch {
            self.text(actual);
        }
    }
}

pub fn scrub(mut run: Run) -> Run {
    let scrubber = Scrubber::new(&run);
    for CaseResult { outcome, attempts, .. } in &mut run.results {
        scrubber.outcome(outcome);
        attempts.iter_mut().for_each(|attempt| scrubber.outcome(&mut attempt.outcome));
    }
    run.stack.env.values_mut().chain(&mut run.stack.label).for_each(|value| scrubber.text(value));
    Run { machine: MACHINE.into(), ..run }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Stack, Status};

    #[test]
    fn names_and_folders_go_and_the_rest_stays() {
        let log = "/home/tester/.cache/pocl/a.cl:3: error on bench-7 for tester\n\
                   C:\\Users\\Test Person\\AppData\\x.h(2) /root/lib/libpocl.so(+0x12) /usr/lib/libc.so in /home/tester";
        let outcome = Outcome {
            log: Some(log.into()),
            backtrace: Some("/lib/libc.so(+0x1)\n/data/me/tool(+0x2)".into()),
            ..Outcome::bare(Status::Fail)
        };
        let mut run = Run::new(
            "1".into(),
            "bench-7.example.org".into(),
            chrono::Utc::now(),
            Stack::default(),
        );
        run.results.push(CaseResult::new("a".into(), "1".into(), outcome));
        let run = scrub(run);
        assert_eq!(
            run.results[0].outcome.backtrace.as_deref(),
            Some("/lib/libc.so(+0x1)\n<folder>/tool(+0x2)")
        );
        let expected = "<folder>/a.cl:3: error on <host> for <user>\n\
                        <folder>/x.h(2) <folder>/libpocl.so(+0x12) /usr/lib/libc.so in <folder>/";
        assert_eq!(
            (run.machine.as_str(), run.results[0].outcome.log.as_deref()),
            (MACHINE, Some(expected))
        );
    }
}
