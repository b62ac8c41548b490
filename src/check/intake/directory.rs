//! Reads a zip's central directory. What `unzip` prints of it depends on which `unzip` it is, and
//! Debian's garbles the names that Moodle writes.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::os::unix::fs::FileExt;

use crate::check::zip::{Contents, UTF8_FLAG};
use crate::text::{self, Encoding};

/// The record at the end, with the longest comment and the locator of its 64-bit form.
const TAIL_BYTES: u64 = 20 + 22 + 65_535;
const MOST_DIRECTORY_BYTES: u64 = 64 << 20;
/// A field with this value has its true one among the entry's extras.
const TOO_LARGE: u64 = 0xffff_ffff;
const ZIP64_EXTRA: u64 = 1;
const UNICODE_NAME_EXTRA: u64 = 0x7075;
/// The systems that write names in the DOS code page: FAT, NTFS in both its numberings, and VFAT.
const WINDOWS_HOSTS: [u8; 4] = [0, 10, 11, 14];

pub struct Entry {
    /// With `/` between its parts, and after a folder.
    pub name: String,
    pub is_link: bool,
    pub is_encrypted: bool,
    pub contents: Contents,
    /// Where its local header is.
    offset: u64,
}

/// None if the file is damaged, or no zip.
pub fn entries(zip: &File) -> Option<Vec<Entry>> {
    let length = zip.metadata().ok()?.len();
    let tail = bytes_at(zip, length.saturating_sub(TAIL_BYTES), length.min(TAIL_BYTES))?;
    let end = tail.windows(22).rposition(|record| record.starts_with(b"PK\x05\x06"))?;
    let position = length - (tail.len() - end) as u64;
    let is_large = end >= 20 && tail[end - 20..].starts_with(b"PK\x06\x07");
    let (directory_end, count, size, offset) = if is_large {
        let start = position.checked_sub(20 + 56)?;
        let record = bytes_at(zip, start, 56)?;
        (start, number(&record, 32, 8)?, number(&record, 40, 8)?, number(&record, 48, 8)?)
    } else {
        let field = |at, width| number(&tail, end + at, width);
        (position, field(10, 2)?, field(12, 4)?, field(16, 4)?)
    };
    if size > MOST_DIRECTORY_BYTES {
        return None;
    }
    // Offsets do not count the bytes that were put in front of the archive.
    let start = directory_end.checked_sub(size)?;
    let in_front = start.checked_sub(offset)?;
    let directory = bytes_at(zip, start, size)?;
    let (mut rest, mut entries) = (&directory[..], Vec::new());
    while !rest.is_empty() {
        entries.push(Entry::read(&mut rest, in_front)?);
    }
    // Some writers let the count wrap round.
    (entries.len() as u16 == count as u16).then_some(entries)
}

impl Entry {
    fn read(rest: &mut &[u8], in_front: u64) -> Option<Self> {
        let header = rest.split_off(..46).filter(|header| header.starts_with(b"PK\x01\x02"))?;
        let field = |at, width| number(header, at, width);
        let name = rest.split_off(..field(28, 2)? as usize)?;
        let extras = rest.split_off(..field(30, 2)? as usize)?;
        let _comment = rest.split_off(..field(32, 2)? as usize)?;

        let mut large = extra(extras, ZIP64_EXTRA).unwrap_or_default().chunks(8);
        let mut size = |at| match field(at, 4)? {
            TOO_LARGE => number(large.next()?, 0, 8),
            small => Some(small),
        };
        let (bytes, packed_bytes, offset) = (size(24)?, size(20)?, size(42)?);

        let (host, flags) = (header[5], field(8, 2)? as u16);
        let is_dos = WINDOWS_HOSTS.contains(&host) && flags & UTF8_FLAG == 0;
        // The extra has a version and a checksum before the name.
        let name = extra(extras, UNICODE_NAME_EXTRA)
            .and_then(|extra| extra.get(5..))
            .filter(|name| !name.is_empty())
            .unwrap_or(name);
        let name = text::characters(name, if is_dos { Encoding::Dos } else { Encoding::Bytes });
        let name = text::composed(name.into_iter().map(|(c, _)| if c == '\\' { '/' } else { c }));
        Some(Self {
            name: plain_path(&name),
            is_link: field(40, 2)? & 0o170000 == 0o120000,
            is_encrypted: flags & 1 != 0,
            contents: Contents {
                method: field(10, 2)? as u16,
                crc: field(16, 4)? as u32,
                packed_bytes,
                bytes,
            },
            offset: offset.checked_add(in_front)?,
        })
    }

    /// The `zip`, moved to this entry's packed bytes. None if they are not where they should be.
    pub fn packed<'a>(&self, mut zip: &'a File) -> Option<impl Read + 'a> {
        let header =
            bytes_at(zip, self.offset, 30).filter(|header| header.starts_with(b"PK\x03\x04"))?;
        let start = self.offset + 30 + number(&header, 26, 2)? + number(&header, 28, 2)?;
        zip.seek(SeekFrom::Start(start)).ok().map(|_| zip)
    }
}

/// Without `./` and `//`, so that one path has one spelling.
fn plain_path(name: &str) -> String {
    let parts = Vec::from_iter(name.split('/').filter(|part| !["", "."].contains(part)));
    let start = if name.starts_with('/') && !parts.is_empty() { "/" } else { "" };
    let end = if name.ends_with('/') || parts.is_empty() { "/" } else { "" };
    format!("{start}{}{end}", parts.join("/"))
}

fn extra(mut extras: &[u8], id: u64) -> Option<&[u8]> {
    loop {
        let header = extras.split_off(..4)?;
        let data = extras.split_off(..number(header, 2, 2)? as usize)?;
        if number(header, 0, 2)? == id {
            return Some(data);
        }
    }
}

fn bytes_at(file: &File, offset: u64, count: u64) -> Option<Vec<u8>> {
    let mut bytes = vec![0; count as usize];
    file.read_exact_at(&mut bytes, offset).ok().map(|()| bytes)
}

/// A little-endian number of `width` bytes.
fn number(bytes: &[u8], at: usize, width: usize) -> Option<u64> {
    Some(bytes.get(at..at + width)?.iter().rfold(0, |high, &byte| high << 8 | u64::from(byte)))
}
