//! Points the links of a page at files, by paths that work from any folder.

use regex::Captures;

use super::site_map::{SiteFile, SiteMap};
use crate::text::pattern;

/// Rewrites the page that goes to `own_path`, and calls `on_link` with each file that it links to.
/// A link to what the site lacks loses its target, and so becomes plain text.
pub fn rewrite(
    page: &str,
    own_path: &str,
    site_map: &SiteMap,
    on_link: &mut impl FnMut(&SiteFile),
) -> String {
    // The templates escape every quote in a text, so only their own markup matches.
    let link = pattern!(r#" (?<attribute>href|src|action)="(?<address>/[^"]*)""#);
    let to_root = "../".repeat(own_path.matches('/').count());

    let rewritten = link.replace_all(page, |found: &Captures| {
        let address = pattern!("&(?:amp|#38);").replace_all(&found["address"], "&");
        match site_map.target(&address) {
            Some(target) if !(target.is_stand_in && target.file.path == own_path) => {
                on_link(&target.file);
                let attribute = &found["attribute"];
                format!(
                    r#" {attribute}="{to_root}{}{}""#,
                    target.file.path, target.suffix
                )
            }
            _ => String::new(),
        }
    });
    rewritten.into_owned()
}
