//! Names a test so that it has the same id in every run, on every driver.

use regex::Regex;
use sha2::{Digest, Sha256};

use super::xml::TestCase;
use crate::{import::tool_results::TestedDevice, text::pattern};

/// A longer name ends in a hash. That leaves room for a prefix within the limit of a case's id.
const MAX_NAME_BYTES: usize = 512;
const HASH_BYTES: usize = 8;

/// Returns `CLASS/NAME`, or `None` for the empty entry that pytest writes when it is interrupted.
pub fn test_name(test: &TestCase) -> Option<String> {
    let name = test.attributes.text("name");
    if name.is_empty() {
        // GoogleTest reports a failure outside all tests as a test without a name.
        if test.remarks.is_empty() {
            return None;
        }
        return Some(stable_name(&format!("{}/(no test)", test.suite_name)));
    }

    let class = if test.attributes.has("classname") {
        test.attributes.text("classname")
    } else {
        &test.suite_name
    };
    // The class in an export is the name of the stack.
    if class.is_empty() || is_ctest_entry(test) || test.is_in_clmatrix_export {
        return Some(stable_name(name));
    }
    Some(stable_name(&format!("{class}/{name}")))
}

/// CTest repeats the name as the class. Where pytest or GoogleTest does so, it is by chance.
fn is_ctest_entry(test: &TestCase) -> bool {
    let attributes = &test.attributes;
    let repeats_name = attributes.text("classname") == attributes.text("name");
    repeats_name && attributes.has("status") && !attributes.has("result")
}

/// Returns the devices that PyOpenCL has put among the test's parameters.
pub fn named_devices(test: &TestCase) -> impl Iterator<Item = TestedDevice> {
    let devices = pyopencl_device().captures_iter(test.attributes.text("name"));
    devices.map(|found| TestedDevice {
        platform_name: Some(found["platform"].trim().to_owned()),
        device_name: found["device"].trim().to_owned(),
    })
}

fn pyopencl_device() -> &'static Regex {
    pattern!(r"<pyopencl\.Device '(?<device>.*?)' on '(?<platform>.*?)'( at 0x[[:xdigit:]]+)?>")
}

fn stable_name(name: &str) -> String {
    // A new version of a driver may rename its device and its platform.
    let name = pyopencl_device().replace_all(name, "<pyopencl.Device>");
    let name = pattern!(r"<pyopencl\.Platform '[^']*'").replace_all(&name, "<pyopencl.Platform");

    // Python describes an object by its address, which differs in each run.
    let name = pattern!(r" at 0x[[:xdigit:]]+>").replace_all(&name, ">");
    shorten(name.replace(char::is_control, " "))
}

fn shorten(name: String) -> String {
    if name.len() <= MAX_NAME_BYTES {
        return name;
    }
    let start = &name[..name.floor_char_boundary(MAX_NAME_BYTES)];
    let hash = hex::encode(&Sha256::digest(&name)[..HASH_BYTES]);
    format!("{start}~{hash}")
}
