//! Turns an application's builds into those of Plans, and numbers the distinct ones.

use std::{collections::HashMap, sync::Arc};

use anyhow::Result;

use super::{
    linking::{self, CREATE_LIBRARY, LinkInput},
    omission::{Capturable, Omission, Subject, count_omission},
    step::{CapturedStep, StepEnd},
    storage::{Key, Storage},
};
use crate::{
    agent::interposer::shared::messages::{BuildCall, BuildEnd, Origin, Reply, TakenBinary},
    corpus,
    model::{
        Bytes, limits,
        plan::{Build, BuildMethod},
    },
};

/// A capture keeps at most this many distinct builds.
const MAX_BUILDS: usize = 500;

pub struct Builds {
    storage: Arc<Storage>,
    /// The interposer knows a build by its index here.
    entries: Vec<Entry>,
    builds_by_binary_hash: HashMap<u64, usize>,
    pub omissions: Vec<Omission>,
}

struct Entry {
    key: Key,
    /// A library is made of the compiles with these indexes.
    library_parts: Vec<usize>,
    calls_in_progress: usize,
    /// If one of several equal builds has failed, this is that failure.
    end: StepEnd,
}

impl Builds {
    pub fn new(storage: Arc<Storage>) -> Self {
        Self {
            storage,
            entries: Vec::new(),
            builds_by_binary_hash: HashMap::new(),
            omissions: Vec::new(),
        }
    }

    pub fn count(&self) -> usize {
        self.entries.len()
    }

    pub fn key(&self, index: usize) -> &Key {
        &self.entries[index].key
    }

    pub fn load(&self, index: usize) -> Result<Build> {
        self.storage.load_build(self.key(index))
    }

    pub fn step(&self, index: usize) -> CapturedStep {
        let entry = &self.entries[index];
        let number = index as u64 + 1;
        CapturedStep {
            name: format!("build-{number:04}"),
            kernel: None,
            end: match entry.calls_in_progress {
                0 => entry.end.clone(),
                _ => StepEnd::Unfinished,
            },
            number,
            storage: Arc::clone(&self.storage),
            build: entry.key.clone(),
            launch: None,
        }
    }

    pub fn start(&mut self, call: BuildCall) -> Result<Reply> {
        let library_parts = match &call.origin {
            Origin::Linked(inputs) => inputs.iter().flat_map(|&input| self.parts(input)).collect(),
            _ => Vec::new(),
        };
        let index = match self.build_of(call)? {
            Ok(build) => self.find_or_add(&build, library_parts)?,
            Err(reason) => Err(reason),
        };

        Ok(match index {
            Ok(index) => {
                self.entries[index].calls_in_progress += 1;
                Reply::BuildNumber(index)
            }
            Err(reason) => {
                count_omission(&mut self.omissions, Subject::Build, reason.clone());
                Reply::Omitted(reason)
            }
        })
    }

    pub fn end(&mut self, BuildEnd { build, status }: BuildEnd) -> Reply {
        let entry = &mut self.entries[build];
        entry.calls_in_progress -= 1;
        if entry.end == StepEnd::Succeeded {
            entry.end = StepEnd::of_status(status);
        }
        Reply::Noted
    }

    pub fn note_binary(&mut self, TakenBinary { build, hash }: TakenBinary) -> Reply {
        self.builds_by_binary_hash.entry(hash).or_insert(build);
        Reply::Noted
    }

    fn find_or_add(
        &mut self,
        build: &Build,
        library_parts: Vec<usize>,
    ) -> Result<Capturable<usize>> {
        let json = serde_json::to_vec(build)?;
        let key = Key::of(&json);
        let is_same = |entry: &Entry| entry.key == key && entry.library_parts == library_parts;
        if let Some(index) = self.entries.iter().position(is_same) {
            return Ok(Ok(index));
        }
        if let Err(reason) = self.check_limits(build, json.len()) {
            return Ok(Err(reason));
        }

        self.entries.push(Entry {
            key: self.storage.store(&json)?,
            library_parts,
            calls_in_progress: 0,
            end: StepEnd::Succeeded,
        });
        Ok(Ok(self.entries.len() - 1))
    }

    fn check_limits(&self, build: &Build, stored_size: usize) -> Capturable<()> {
        if self.entries.len() >= MAX_BUILDS {
            return Err(format!("the limit of {MAX_BUILDS} builds is reached"));
        }
        if build.source.is_empty() {
            return Err("the program's source is empty".to_owned());
        }
        // A case file spells out all but the included files, and bytes that are no text take twice the room.
        let included: usize = build.includes.values().map(|text| text.len()).sum();
        let all: usize = build.texts().map(|text| text.len()).sum();
        if all - included > limits::CASE_FILE / 2 {
            let limit = limits::describe_size(limits::CASE_FILE / 2);
            return Err(format!("the program's sources are larger than {limit}"));
        }
        self.storage.check_room_for(stored_size)
    }

    fn build_of(&mut self, call: BuildCall) -> Result<Capturable<Build>> {
        let mut build = Build {
            options: call.options.trim().to_owned(),
            ..Build::default()
        };
        Ok(match call.origin {
            Origin::Source(source) => {
                build.source = Bytes(source.0);
                if call.is_compile {
                    // A case always links, and only a library may lack some of its functions.
                    build.via = BuildMethod::Link;
                    build.link_options = CREATE_LIBRARY.to_owned();
                    let headers = call.headers.into_iter();
                    build.headers = headers
                        .map(|header| (header.name, Bytes(header.source.0)))
                        .collect();
                }
                self.add_headers(build, &call.working_folder)
            }
            Origin::Spirv(_) | Origin::Binary(_) if call.is_compile => {
                Err("a part of the program is compiled from SPIR-V or a binary".to_owned())
            }
            Origin::Spirv(module) => Ok(Build {
                source: Bytes(module.0),
                via: BuildMethod::Spirv,
                ..build
            }),
            Origin::Binary(hash) => match self.builds_by_binary_hash.get(&hash) {
                Some(&index) => Ok(Build {
                    reload: true,
                    ..self.load(index)?
                }),
                None => Err("the program is a binary that this run has not built".to_owned()),
            },
            Origin::Linked(inputs) => linking::link(self.link_inputs(&inputs)?, build.options),
            Origin::Unsupported(reason) => Err(reason),
        })
    }

    fn add_headers(&mut self, build: Build, working_folder: &str) -> Capturable<Build> {
        let gathered = corpus::with_application_headers(build, working_folder)
            .map_err(|error| format!("a header cannot be read: {error}"))?;
        for include in gathered.unresolved {
            let reason = format!("`{}` was not found", limits::excerpt(&include.name));
            count_omission(&mut self.omissions, Subject::Header, reason);
        }
        Ok(gathered.build)
    }

    fn link_inputs(&self, indexes: &[usize]) -> Result<Vec<LinkInput>> {
        let mut inputs = Vec::new();
        for &index in indexes {
            for part in self.parts(index) {
                inputs.push(LinkInput {
                    compile: self.load(part)?,
                    is_in_library: part != index,
                });
            }
        }
        Ok(inputs)
    }

    /// Returns the compiles that one input of a link stands for.
    fn parts(&self, index: usize) -> Vec<usize> {
        match self.entries[index].library_parts.as_slice() {
            [] => vec![index],
            parts => parts.to_vec(),
        }
    }
}
