//! Takes the suites and tests out of the XML, one test at a time and without judging them.

use std::{collections::HashMap, rc::Rc};

use anyhow::{Context, Result, bail};
use bstr::ByteSlice;
use quick_xml::{
    Reader, XmlVersion,
    errors::{Error, SyntaxError},
    escape,
    events::{BytesStart, Event},
};

use crate::model::limits;

/// A file in JUnit XML begins with one of these elements.
pub const ROOT_ELEMENTS: &[&str] = &["testsuites", "testsuite"];

/// What a file says besides its tests.
#[derive(Default)]
pub struct Report {
    /// Each suite of an export is a stack.
    pub is_clmatrix_export: bool,
    pub suites: Vec<Suite>,
}

pub struct Suite {
    pub hostname: Option<String>,
    pub timestamp: Option<String>,
}

/// One `<testcase>`.
#[derive(Default)]
pub struct TestCase {
    /// This is the name of the innermost suite around the test.
    pub suite_name: Rc<str>,
    pub is_in_clmatrix_export: bool,
    pub attributes: Attributes,
    pub remarks: Vec<Remark>,
    pub stdout: String,
    pub stderr: String,
}

/// An element which says that a test did not pass.
pub struct Remark {
    pub kind: RemarkKind,
    pub attributes: Attributes,
    pub text: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RemarkKind {
    Failure,
    Error,
    Skipped,
}

/// The attributes of an element, by their names in lower case.
#[derive(Default)]
pub struct Attributes(HashMap<String, String>);

impl Attributes {
    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// Returns the value without the space around it. That of a missing attribute is empty.
    pub fn text(&self, name: &str) -> &str {
        self.0.get(name).map_or("", |value| value.trim())
    }

    fn non_empty(&self, name: &str) -> Option<String> {
        let text = self.text(name);
        (!text.is_empty()).then(|| text.to_owned())
    }

    fn of(element: &BytesStart) -> Result<Self> {
        let mut values = HashMap::new();
        for attribute in element.attributes() {
            let attribute = attribute?;
            let name = attribute.key.as_ref().to_str_lossy().to_lowercase();
            let value = attribute.normalized_value(XmlVersion::Implicit1_0)?;
            values.insert(name, value.into_owned());
        }
        Ok(Self(values))
    }
}

/// Returns the name of the first element in lower case, or `None` if the text does not reach one.
pub fn root_element(text: &str) -> Option<String> {
    let mut reader = Reader::from_str(text);
    loop {
        match reader.read_event().ok()? {
            Event::Start(element) | Event::Empty(element) => return Some(name_of(&element)),
            Event::Eof => return None,
            _ => {}
        }
    }
}

/// Calls `on_test` with each test of the file.
pub fn parse(text: &str, on_test: impl FnMut(TestCase)) -> Result<Report> {
    let text = text.trim_start_matches('\u{feff}');
    let mut parser = Parser {
        reader: Reader::from_str(text),
        report: Report::default(),
    };
    parser.reader.config_mut().expand_empty_elements = true;

    if let Err(error) = parser.read_file(on_test) {
        let position = parser.reader.buffer_position() as usize;
        let read_so_far = &text.as_bytes()[..position.min(text.len())];
        let line = read_so_far.find_iter("\n").count() + 1;
        bail!("{error} at line {line}");
    }
    Ok(parser.report)
}

struct Parser<'a> {
    reader: Reader<&'a [u8]>,
    report: Report,
}

impl<'a> Parser<'a> {
    fn read_file(&mut self, on_test: impl FnMut(TestCase)) -> Result<()> {
        let root = self.next_root()?.context("it is cut off")?;
        let name = name_of(&root);
        if !ROOT_ELEMENTS.contains(&name.as_str()) {
            bail!("it begins with <{}>", limits::excerpt(&name));
        }
        self.read_root(&root, on_test)?;

        // Files that were joined may be of different stacks.
        if self.next_root()?.is_some() {
            bail!("a second document begins");
        }
        Ok(())
    }

    fn next_root(&mut self) -> Result<Option<BytesStart<'a>>> {
        loop {
            match self.next_event()? {
                Event::Start(element) => return Ok(Some(element)),
                Event::Eof => return Ok(None),
                Event::Text(text) if !text.trim_ascii().is_empty() => {
                    bail!("there is text outside the document")
                }
                _ => {}
            }
        }
    }

    /// Suites may be nested to any depth, so this keeps a list of them and does not recurse.
    fn read_root(&mut self, root: &BytesStart, mut on_test: impl FnMut(TestCase)) -> Result<()> {
        self.report.is_clmatrix_export =
            name_of(root) == "testsuites" && Attributes::of(root)?.text("name") == "clmatrix";

        let mut open_suites = vec![self.open_suite(root)?];
        while let Some(suite_name) = open_suites.last() {
            let Some(child) = self.next_child()? else {
                open_suites.pop();
                continue;
            };
            match name_of(&child).as_str() {
                "testsuites" | "testsuite" => open_suites.push(self.open_suite(&child)?),
                "testcase" => on_test(self.read_test(&child, suite_name)?),
                _ => drop(self.read_text()?),
            }
        }
        Ok(())
    }

    /// Notes the suite in the report, and returns as much of its name as an id can hold.
    fn open_suite(&mut self, element: &BytesStart) -> Result<Rc<str>> {
        let attributes = Attributes::of(element)?;
        if name_of(element) == "testsuite" {
            self.report.suites.push(Suite {
                hostname: attributes.non_empty("hostname"),
                timestamp: attributes.non_empty("timestamp"),
            });
        }
        let name = attributes.text("name");
        Ok(name[..name.floor_char_boundary(limits::NAME)].into())
    }

    fn read_test(&mut self, element: &BytesStart, suite_name: &Rc<str>) -> Result<TestCase> {
        let mut test = TestCase {
            suite_name: Rc::clone(suite_name),
            is_in_clmatrix_export: self.report.is_clmatrix_export,
            attributes: Attributes::of(element)?,
            ..TestCase::default()
        };

        while let Some(child) = self.next_child()? {
            let attributes = Attributes::of(&child)?;
            let text = self.read_text()?;
            let remark = |kind, text| Remark {
                kind,
                attributes,
                text,
            };
            match name_of(&child).as_str() {
                "failure" => test.remarks.push(remark(RemarkKind::Failure, text)),
                "error" => test.remarks.push(remark(RemarkKind::Error, text)),
                "skipped" => test.remarks.push(remark(RemarkKind::Skipped, text)),
                "system-out" => test.stdout.push_str(&text),
                "system-err" => test.stderr.push_str(&text),
                _ => {}
            }
        }
        Ok(test)
    }

    /// Returns the next child of the open element, or `None` at that element's end.
    fn next_child(&mut self) -> Result<Option<BytesStart<'a>>> {
        loop {
            match self.next_event()? {
                Event::Start(element) => return Ok(Some(element)),
                Event::End(_) => return Ok(None),
                Event::Eof => bail!("it is cut off"),
                _ => {}
            }
        }
    }

    /// Reads to the end of the open element, and returns all the text in it.
    fn read_text(&mut self) -> Result<String> {
        let mut text = String::new();
        let mut depth = 1_usize;
        while depth > 0 {
            match self.next_event()? {
                Event::Start(_) => depth += 1,
                Event::End(_) => depth -= 1,
                Event::Text(part) => text.push_str(&part.xml10_content()?),
                Event::CData(part) => text.push_str(&part.xml10_content()?),
                Event::GeneralRef(name) => {
                    let reference = format!("&{};", name.decode()?);
                    text.push_str(&escape::unescape(&reference)?);
                }
                Event::Eof => bail!("it is cut off"),
                _ => {}
            }
        }
        Ok(text)
    }

    fn next_event(&mut self) -> Result<Event<'a>> {
        match self.reader.read_event() {
            Ok(event) => Ok(event),
            // Every other error of syntax says that the file ends inside some markup.
            Err(Error::Syntax(error)) if error != SyntaxError::InvalidBangMarkup => {
                bail!("it is cut off")
            }
            Err(error) => Err(error.into()),
        }
    }
}

/// Letter case is ignored, because a `<Failure>` that went unseen would be a pass.
fn name_of(element: &BytesStart) -> String {
    element.local_name().as_ref().to_str_lossy().to_lowercase()
}
