//! The header's keys, as they are written.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::{Spanned, Value};

use crate::model::{
    Limit, Phase,
    plan::{
        Access, Addressing, ChannelOrder, ChannelType, ClVersion, Filter, HostMemory, ImageKind,
        Matching,
    },
};

/// A value of several possible shapes, which `text` or `values` reads.
pub type Free = Spanned<Value>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Header {
    pub title: String,
    pub about: String,
    pub spec: String,
    pub tags: Vec<String>,
    pub refs: Vec<String>,
    pub timeout: Option<Spanned<f64>>,
    pub repeat: Option<Spanned<u32>>,
    pub env: BTreeMap<String, Spanned<String>>,
    pub requires: Requires,
    pub build: Build,
    pub expect: Option<Expect>,
    pub buffers: BTreeMap<Spanned<String>, Named>,
    pub launch: Vec<Spanned<Launch>>,
    pub write: Vec<Spanned<Write>>,
    pub fill: Vec<Spanned<Fill>>,
    pub copy: Vec<Spanned<Copy>>,
    pub read: Vec<Spanned<Read>>,
    pub workaround: Vec<Workaround>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Requires {
    pub opencl: Option<ClVersion>,
    pub extensions: Vec<String>,
    pub limits: BTreeMap<Limit, u64>,
    pub platform: Option<Spanned<String>>,
    pub device: Option<Spanned<String>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Build {
    pub options: Option<Spanned<String>>,
    pub option_sets: Vec<Spanned<String>>,
    pub via: Option<Spanned<Via>>,
    pub units: Vec<Free>,
    pub library: Vec<Free>,
    pub headers: BTreeMap<String, Free>,
    pub link_options: Option<Spanned<String>>,
    pub reload: bool,
    pub spirv: Option<Free>,
    pub prepend: Option<Free>,
    pub append: Option<Free>,
    pub exact: bool,
    pub expect: Option<Spanned<BuildExpect>>,
    pub timeout: Option<Spanned<f64>>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Via {
    Source,
    Binary,
    Link,
    Spirv,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum BuildExpect {
    Ok,
    Error,
    Either,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Expect {
    pub errors: Vec<Spanned<String>>,
    pub phase: Option<Phase>,
    pub optional: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Workaround {
    pub name: String,
    pub options: Option<Spanned<String>>,
    #[serde(default)]
    pub env: BTreeMap<String, Spanned<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Named {
    pub r#type: Option<Free>,
    pub len: Option<usize>,
    pub data: Option<Free>,
    pub access: Option<Access>,
    pub host: Option<HostMemory>,
    pub parent: Option<String>,
    pub offset: Option<usize>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Launch {
    pub kernel: Spanned<String>,
    pub global: Spanned<Vec<usize>>,
    pub local: Option<Spanned<Vec<usize>>>,
    pub offset: Option<Spanned<Vec<usize>>>,
    #[serde(default)]
    pub args: Vec<Spanned<Arg>>,
    pub repeat: Option<Spanned<u32>>,
    pub stdout: Option<Free>,
    pub stdout_any: Option<Vec<Free>>,
    pub stdout_match: Option<Matching>,
}

/// The keys of all forms of argument in one table, so that an unknown key is told from a misplaced one.
#[derive(Deserialize, serde::Serialize)]
#[serde(deny_unknown_fields)]
pub struct Arg {
    pub value: Option<Free>,
    pub local: Option<usize>,
    pub buffer: Option<Free>,
    pub r#use: Option<String>,
    pub null: Option<bool>,
    pub image: Option<ChannelType>,
    pub sampler: Option<Filter>,
    pub data: Option<Free>,
    pub len: Option<usize>,
    pub access: Option<Access>,
    pub host: Option<HostMemory>,
    pub size: Option<Vec<usize>>,
    pub order: Option<ChannelOrder>,
    pub kind: Option<ImageKind>,
    pub addressing: Option<Addressing>,
    pub normalized: Option<bool>,
    pub expect: Option<Free>,
    pub expect_any: Option<Vec<Free>>,
    pub read_offset: Option<usize>,
    pub ulp: Option<u64>,
    pub tolerance: Option<f64>,
    pub any_order: Option<bool>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Write {
    pub buffer: String,
    #[serde(default)]
    pub offset: usize,
    pub data: Free,
    #[serde(default)]
    pub map: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fill {
    pub buffer: String,
    #[serde(default)]
    pub offset: usize,
    pub len: Option<usize>,
    pub data: Free,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Copy {
    pub from: String,
    #[serde(default)]
    pub from_offset: usize,
    pub to: String,
    #[serde(default)]
    pub to_offset: usize,
    pub len: Option<usize>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Read {
    pub buffer: String,
    pub offset: Option<usize>,
    #[serde(default)]
    pub map: bool,
    pub expect: Option<Free>,
    pub expect_any: Option<Vec<Free>>,
    pub ulp: Option<u64>,
    pub tolerance: Option<f64>,
    pub any_order: Option<bool>,
}
