//! Checks the kinds of value that every format has.

use regex::Regex;

/// Returns build options unchanged, if they can be passed to a driver as a C string.
pub fn checked_options(options: &str) -> Result<String, String> {
    if options.contains('\0') {
        return Err("options cannot hold a NUL; remove that character".to_owned());
    }
    Ok(options.to_owned())
}

/// Returns a pattern unchanged, if it is a regular expression.
pub fn checked_regex(pattern: &str) -> Result<String, String> {
    Regex::new(pattern).map_err(|error| error.to_string())?;
    Ok(pattern.to_owned())
}
