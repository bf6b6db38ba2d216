//! The parts of a zipped document, and the relationships that lead from one to another.

use super::failure::{damaged, from_library};
use super::memory::Memory;
use super::xml::{DOCUMENT, Xml};
use crate::error::{Result, shown};
use crate::wrapping::input::{ReadSeek, Watched};
use crate::wrapping::kinds::zip_entry::read_kept_entry;
use std::cell::RefCell;
use std::collections::HashMap;
use std::io::{self, Read, Seek, SeekFrom};
use zip::read::ZipFileEntry;

pub struct Package<'a> {
    file: RefCell<&'a mut dyn ReadSeek>,
    pub memory: &'a Memory<'a>,
    /// By their comparable names. `None` for one that is there twice.
    parts: HashMap<String, Option<&'a ZipFileEntry<'static>>>,
}

pub struct Relationship {
    /// The last word of its type, such as `worksheet`.
    pub kind: String,
    pub part: String,
}

/// By their ids.
pub struct Relationships(HashMap<String, Relationship>);

impl Relationships {
    pub fn with_id(&self, id: &str) -> Option<&Relationship> {
        self.0.get(id)
    }

    pub fn parts_of_kind(&self, kind: &str) -> impl Iterator<Item = &str> {
        self.0.values().filter(move |found| found.kind.eq_ignore_ascii_case(kind)).map(|found| &*found.part)
    }

    pub fn part_of_kind(&self, kind: &str) -> Option<&str> {
        self.parts_of_kind(kind).min()
    }
}

pub fn comparable(name: &[u8]) -> String {
    String::from_utf8_lossy(name).to_lowercase().replace('\\', "/").replace("%20", " ").trim_start_matches('/').into()
}

/// The part that `target` means in the folder of `source`.
pub fn resolve(source: &str, target: &str) -> String {
    let mut steps: Vec<_> = if target.starts_with(['/', '\\']) { Vec::new() } else { source.split('/').collect() };
    steps.pop();
    let target = comparable(target.as_bytes());
    for step in target.split('/') {
        match step {
            "" | "." => {}
            ".." => drop(steps.pop()),
            _ => steps.push(step),
        }
    }
    steps.join("/")
}

impl<'a> Package<'a> {
    pub fn new(
        file: &'a mut dyn ReadSeek,
        entries: &'a [ZipFileEntry<'static>],
        memory: &'a Memory<'a>,
    ) -> Result<Self> {
        let mut parts = HashMap::new();
        for entry in entries {
            let name = comparable(entry.name_raw());
            memory.add_item(&[&name])?;
            parts.entry(name).and_modify(|first| *first = None).or_insert(Some(entry));
        }
        Ok(Self { file: file.into(), memory, parts })
    }

    pub fn has(&self, part: &str) -> bool {
        self.parts.contains_key(part)
    }

    /// As the zip's directory gives it.
    pub fn size(&self, part: &str) -> u64 {
        self.parts.get(part).copied().flatten().map_or(0, |entry| entry.size())
    }

    /// Hands over a part's bytes. Another part can be read meanwhile.
    pub fn read(&self, part: &str, mut take: impl FnMut(&mut dyn Read) -> Result<()>) -> Result<()> {
        let entry = match self.parts.get(part) {
            Some(Some(entry)) => entry,
            Some(None) => return Err(damaged(format!("it has the part {} twice", shown(part)))),
            None => return Err(damaged(format!("its part {} is missing", shown(part)))),
        };
        let count = |read: io::Result<&[u8]>| self.memory.count_work(read.map_err(from_library)?.len());
        let mut file = Cursor { file: &self.file, position: 0 };
        read_kept_entry(&mut file, entry, self.memory.allowance, &mut |bytes| take(&mut Watched(bytes, count)))
    }

    pub fn read_xml(&self, part: &str, mut take: impl FnMut(&mut Xml) -> Result<()>) -> Result<()> {
        self.read(part, |bytes| take(&mut Xml::new(bytes, self.memory)?))
    }

    /// Those of the package itself are those of the part without a name.
    pub fn relationships(&self, source: &str) -> Result<Relationships> {
        let (folder, name) = source.split_at(source.rfind('/').map_or(0, |slash| slash + 1));
        let list = format!("{folder}_rels/{name}.rels");
        let mut found = HashMap::new();
        if self.has(&list) {
            self.read_xml(&list, |xml| {
                while xml.next_in(DOCUMENT)? {
                    let (id, kind) =
                        (xml.word("Id")?, xml.word("Type")?.rsplit('/').next().unwrap_or_default().to_owned());
                    let part = resolve(source, &xml.word("Target")?);
                    self.memory.add_item(&[&id, &kind, &part])?;
                    found.insert(id, Relationship { kind, part });
                }
                Ok(())
            })?;
        }
        Ok(Relationships(found))
    }
}

/// A position of its own in the file.
struct Cursor<'c, 'a> {
    file: &'c RefCell<&'a mut dyn ReadSeek>,
    position: u64,
}

impl Read for Cursor<'_, '_> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        let mut file = self.file.borrow_mut();
        file.seek(SeekFrom::Start(self.position))?;
        file.read(out).inspect(|&count| self.position += count as u64)
    }
}

impl Seek for Cursor<'_, '_> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let mut file = self.file.borrow_mut();
        file.seek(SeekFrom::Start(self.position))?;
        file.seek(to).inspect(|&position| self.position = position)
    }
}
