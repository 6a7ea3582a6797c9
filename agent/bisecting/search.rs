//! Decides which version to try next, and what the verdicts so far mean. It does no IO.
//!
//! The search starts at the newest version, and is about the latest fault. Versions are numbered
//! from the oldest.

use itertools::Itertools;
use serde::Serialize;

/// So many versions before the last good one are tried, to see whether the fault was there before.
const OLDER_VERSIONS_TRIED: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Good,
    Bad,
    /// This version is stepped over, as is the next kind.
    Flaky,
    /// The case was skipped or blocked, or the driver does not work here.
    Missing,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Story {
    Regression,
    /// It is a regression, and the case had failed on a still older version too.
    CameBack,
    Fixed,
    NeverWorked,
    NeverFailed,
    /// No version fails steadily, but none passes either, or one is flaky.
    Undecided,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Finding {
    pub story: Story,
    pub last_good: Option<usize>,
    pub first_bad: Option<usize>,
    pub fixed_in: Option<usize>,
    /// This is the newest version that failed before the last good one.
    pub bad_before: Option<usize>,
}

pub struct Search {
    /// A version that has not been tried has none.
    pub verdicts: Vec<Option<Verdict>>,
    /// These versions cost no download.
    pub installed: Vec<usize>,
    pub tries_all: bool,
}

impl Search {
    /// Returns `None` once the search is over.
    pub fn next_version(&self) -> Option<usize> {
        if self.tries_all {
            return self.untried(0, self.verdicts.len()).pop();
        }
        let finding = self.finding();
        let earlier_fault = || match (finding.last_good, finding.bad_before) {
            (Some(last_good), None) => self.next_before_last_good(last_good),
            _ => None,
        };
        self.next_for_the_range().or_else(earlier_fault)
    }

    /// Returns `None` once the bounds of the latest fault are known, or that there is none.
    pub fn next_for_the_range(&self) -> Option<usize> {
        let count = self.verdicts.len();
        let newest = self.usable_before(count).next()?;
        let finding = self.finding();
        let Some(first_bad) = finding.first_bad else {
            // Only all versions together show that the case never failed.
            return self.untried(0, count).pop();
        };
        if self.verdicts[newest].is_none() {
            return Some(newest);
        }

        let last_bad = self.last(Verdict::Bad, count)?;
        if let Some(version) =
            middle(&self.cheapest(last_bad, finding.fixed_in.unwrap_or(last_bad)))
        {
            return Some(version);
        }
        // The step may have jumped over a version that passes.
        let jumped_over = self.untried(first_bad, last_bad);
        if let Some(&version) = jumped_over
            .iter()
            .rfind(|version| self.installed.contains(version))
        {
            return Some(version);
        }
        match finding.last_good {
            Some(last_good) => middle(&self.cheapest(last_good, first_bad)),
            None => self.further_back(first_bad).or(jumped_over.last().copied()),
        }
    }

    /// Returns the installed ones of the versions that have not been tried, or else all of those.
    fn cheapest(&self, start: usize, end: usize) -> Vec<usize> {
        let mut versions = self.untried(start, end);
        if versions
            .iter()
            .any(|version| self.installed.contains(version))
        {
            versions.retain(|version| self.installed.contains(version));
        }
        versions
    }

    /// Doubles the step with each failure.
    fn further_back(&self, first_bad: usize) -> Option<usize> {
        let failures = self
            .verdicts
            .iter()
            .filter(|verdict| **verdict == Some(Verdict::Bad));
        let step = 2_usize.saturating_pow(failures.count() as u32 - 1);
        let older = self.cheapest(0, first_bad);
        older.get(older.len().saturating_sub(step)).copied()
    }

    fn next_before_last_good(&self, last_good: usize) -> Option<usize> {
        let nearest = self
            .usable_before(last_good)
            .take(OLDER_VERSIONS_TRIED)
            .collect_vec();
        let mut older = self.untried(0, last_good).into_iter();
        older.rfind(|version| nearest.contains(version) || self.installed.contains(version))
    }

    /// Returns the versions that are not stepped over, with the newest first.
    fn usable_before(&self, end: usize) -> impl Iterator<Item = usize> {
        let is_stepped_over = |version: &usize| {
            matches!(
                self.verdicts[*version],
                Some(Verdict::Flaky | Verdict::Missing)
            )
        };
        (0..end)
            .rev()
            .filter(move |version| !is_stepped_over(version))
    }

    fn untried(&self, start: usize, end: usize) -> Vec<usize> {
        (start..end)
            .filter(|&version| self.verdicts[version].is_none())
            .collect()
    }

    fn last(&self, verdict: Verdict, end: usize) -> Option<usize> {
        self.verdicts[..end]
            .iter()
            .rposition(|other| *other == Some(verdict))
    }

    fn first(&self, verdict: Verdict, start: usize) -> Option<usize> {
        (start..self.verdicts.len()).find(|&version| self.verdicts[version] == Some(verdict))
    }

    pub fn has(&self, verdict: Verdict) -> bool {
        self.verdicts.contains(&Some(verdict))
    }

    pub fn finding(&self) -> Finding {
        let last_bad = self.last(Verdict::Bad, self.verdicts.len());
        let last_good = last_bad.and_then(|bad| self.last(Verdict::Good, bad));
        let fixed_in = last_bad.and_then(|bad| self.first(Verdict::Good, bad));
        let bad_before = last_good.and_then(|good| self.last(Verdict::Bad, good));

        let story = match last_bad {
            None if self.has(Verdict::Good) && !self.has(Verdict::Flaky) => Story::NeverFailed,
            None => Story::Undecided,
            Some(_) if fixed_in.is_some() => Story::Fixed,
            Some(_) if last_good.is_none() => Story::NeverWorked,
            Some(_) if bad_before.is_some() => Story::CameBack,
            Some(_) => Story::Regression,
        };
        Finding {
            story,
            last_good,
            first_bad: self.first(Verdict::Bad, last_good.unwrap_or(0)),
            fixed_in,
            bad_before,
        }
    }
}

fn middle(versions: &[usize]) -> Option<usize> {
    versions.get(versions.len() / 2).copied()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Searches versions that `P`ass, `F`ail, `S`kip or are `f`laky, with the oldest first.
    fn search(letters: &str) -> Search {
        let mut search = Search {
            verdicts: vec![None; letters.len()],
            installed: Vec::new(),
            tries_all: false,
        };
        while let Some(version) = search.next_version() {
            assert_eq!(search.verdicts[version], None, "{letters}");
            search.verdicts[version] = Some(match letters.as_bytes()[version] {
                b'P' => Verdict::Good,
                b'F' => Verdict::Bad,
                b'f' => Verdict::Flaky,
                _ => Verdict::Missing,
            });
        }
        search
    }

    #[test]
    fn each_shape_of_history_gets_its_story() {
        for (letters, story, bounds) in [
            ("PPPF", Story::Regression, "2 3 -"),
            ("PPSfFFS", Story::Regression, "1 4 -"),
            ("PFPF", Story::CameBack, "2 3 -"),
            ("FPPFF", Story::CameBack, "2 3 -"),
            ("PFFPP", Story::Fixed, "0 1 3"),
            ("FFSP", Story::Fixed, "- 0 3"),
            ("SFFF", Story::NeverWorked, "- 1 -"),
            ("FFFPFFFF", Story::CameBack, "3 4 -"),
            ("PPSP", Story::NeverFailed, "- - -"),
            ("PPf", Story::Undecided, "- - -"),
            ("SS", Story::Undecided, "- - -"),
        ] {
            let finding = search(letters).finding();
            let found = [finding.last_good, finding.first_bad, finding.fixed_in];
            let mut found = found
                .iter()
                .map(|bound| bound.map_or("-".into(), |version| version.to_string()));
            assert_eq!(
                (finding.story, found.join(" ").as_str()),
                (story, bounds),
                "{letters}"
            );
        }
    }

    #[test]
    fn any_regression_among_many_versions_takes_few_tries() {
        for first_bad in 1..64 {
            let search = search(&format!(
                "{}{}",
                "P".repeat(first_bad),
                "F".repeat(64 - first_bad)
            ));
            assert_eq!(search.finding().first_bad, Some(first_bad));
            assert_eq!(search.finding().last_good, Some(first_bad - 1));
            assert!(search.verdicts.iter().flatten().count() <= 14);
        }
    }

    #[test]
    fn installed_versions_are_tried_before_any_download() {
        let search = Search {
            verdicts: vec![
                None,
                None,
                Some(Verdict::Bad),
                None,
                Some(Verdict::Bad),
                Some(Verdict::Bad),
            ],
            installed: vec![2, 3, 4, 5],
            tries_all: false,
        };
        assert_eq!(search.next_version(), Some(3));
    }

    #[test]
    fn never_is_only_said_once_every_version_was_tried() {
        for letters in (0..5).map(|_| "PFS".chars()).multi_cartesian_product() {
            let search = search(&String::from_iter(letters));
            if matches!(
                search.finding().story,
                Story::NeverFailed | Story::NeverWorked
            ) {
                assert!(!search.verdicts.contains(&None));
            }
        }
    }
}
